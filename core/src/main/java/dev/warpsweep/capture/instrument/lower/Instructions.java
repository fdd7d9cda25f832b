package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.isa.sass.Operation;
import dev.warpsweep.isa.sass.RegisterReads;
import dev.warpsweep.trace.Instruction;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.SourceLine;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes machine code as a trace stores it. */
final class Instructions {
  private Instructions() {}

  static List<Instruction> of(List<Operation> operations, List<Binding> bindings, PtxLines lines) {
    Map<Integer, List<Site>> sites =
        bindings.stream()
            .collect(
                Collectors.groupingBy(
                    Binding::operation, Collectors.mapping(Binding::site, Collectors.toList())));
    RegisterReads reads = new RegisterReads();
    return IntStream.range(0, operations.size())
        .mapToObj(
            at -> {
              List<Site> own = sites.getOrDefault(at, List.of());
              SourceLine source =
                  own.isEmpty() ? lines.source(operations.get(at).ptxLine()) : own.get(0).source();
              return operations.get(at).inTrace(reads, own, source);
            })
        .toList();
  }
}
