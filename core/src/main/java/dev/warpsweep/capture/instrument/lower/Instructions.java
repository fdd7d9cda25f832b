package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.isa.sass.Mnemonic;
import dev.warpsweep.isa.sass.Opcode;
import dev.warpsweep.isa.sass.Operation;
import dev.warpsweep.isa.sass.RegisterReads;
import dev.warpsweep.trace.Instruction;
import dev.warpsweep.trace.Site;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes machine code as a trace stores it. */
final class Instructions {
  private static final Pattern DEPENDENCY = Pattern.compile("SB(\\d), 0x([0-9a-f]{1,2})(.*)");
  private static final Pattern BARRIER =
      Pattern.compile("(?:0x([0-9a-f])|\\w+)(?:, 0x([0-9a-f]{1,3}))?.*");

  private Instructions() {}

  static List<Instruction> of(List<Operation> operations, List<Binding> bindings, PtxLines lines) {
    Map<Integer, List<Site>> sites =
        bindings.stream()
            .collect(
                Collectors.groupingBy(
                    Binding::operation, Collectors.mapping(Binding::site, Collectors.toList())));
    RegisterReads reads = new RegisterReads();
    return IntStream.range(0, operations.size())
        .mapToObj(at -> of(operations.get(at), sites.getOrDefault(at, List.of()), reads, lines))
        .toList();
  }

  private static Instruction of(
      Operation operation, List<Site> sites, RegisterReads reads, PtxLines lines) {
    Opcode opcode = Opcode.of(operation.opcode());
    int waitMask = operation.waitMask();
    int waitLeaves = 0;
    Matcher dependency = DEPENDENCY.matcher(operation.operands());
    if (opcode.is(Mnemonic.DEPBAR) && dependency.matches()) {
      waitMask |=
          (1 << Integer.parseInt(dependency.group(1))) & ((1 << Instruction.SCOREBOARDS) - 1);
      waitLeaves = Integer.parseInt(dependency.group(2), 16);
    }
    int barrier = Instruction.NONE;
    int barrierThreads = 0;
    Matcher named = BARRIER.matcher(operation.operands());
    if (opcode.is(Mnemonic.BAR) && named.matches()) {
      // A barrier chosen at run time counts as the block's own.
      barrier = named.group(1) == null ? 0 : Integer.parseInt(named.group(1), 16);
      boolean counted = named.group(1) != null && named.group(2) != null;
      barrierThreads = counted ? Integer.parseInt(named.group(2), 16) : 0;
    }
    return new Instruction(
        operation.opcode(),
        operation.stallCycles(),
        operation.writeScoreboard(),
        operation.readScoreboard(),
        waitMask,
        waitLeaves,
        barrier,
        barrierThreads,
        reads.of(operation),
        List.copyOf(sites),
        sites.isEmpty() ? lines.source(operation.ptxLine()) : sites.get(0).source());
  }
}
