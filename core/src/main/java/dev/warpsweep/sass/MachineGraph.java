package dev.warpsweep.sass;

import dev.warpsweep.BadInputException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** The control flow of a kernel and the functions that it calls. Block 0 is the kernel's first. */
public final class MachineGraph {
  private static final Set<String> CONTROL =
      Set.of("BRA", "BRX", "BRXU", "JMP", "JMX", "CALL", "RET", "EXIT", "KILL", "BPT");
  private static final Pattern FRAME = Pattern.compile("R1, (?:PT, PT, )?R1, -?0x.*");

  private final Listing listing;
  private final String kernel;
  private final BitSet targets = new BitSet();
  private final Map<Integer, Integer> blockAt = new HashMap<>();
  private final List<Integer> starts = new ArrayList<>();
  private final List<Integer> functionOf = new ArrayList<>();
  private final Set<Integer> helpers = new HashSet<>();
  private final List<MachineBlock> blocks = new ArrayList<>();

  public MachineGraph(Listing listing, String kernel) {
    this.listing = listing;
    this.kernel = kernel;
    for (Operation operation : listing.operations()) {
      if (CONTROL.contains(operation.mnemonic()) && !operation.has("DIV")) {
        labelsOf(operation).stream()
            .filter(listing.labels()::containsKey)
            .forEach(label -> targets.set(indexOf(label)));
      }
    }
    function(kernel);
    while (blocks.size() < starts.size()) {
      blocks.add(read(starts.get(blocks.size()), functionOf.get(blocks.size())));
    }
  }

  public List<MachineBlock> blocks() {
    return blocks;
  }

  /** Whether a block is part of the assembler's own library, which the PTX does not show. */
  public boolean isHelper(int block) {
    return helpers.contains(blocks.get(block).function());
  }

  /** How far a function moves the stack pointer, which is R1. */
  public int frameBytes(int function) {
    return blocks.stream()
        .filter(block -> block.function() == function)
        .flatMap(block -> block.operations().stream())
        .filter(operation -> operation.mnemonic().contains("ADD"))
        .filter(operation -> FRAME.matcher(operation.operands()).matches())
        .flatMap(operation -> operation.immediates().stream())
        .mapToInt(step -> Math.abs(step.intValue()))
        .findFirst()
        .orElse(0);
  }

  private MachineBlock read(int start, int function) {
    List<Operation> all = listing.operations();
    int end = start + 1;
    while (end < all.size() && !targets.get(end) && !endsBlock(all.get(end - 1))) {
      end++;
    }
    Operation last = all.get(end - 1);
    List<Integer> next = new ArrayList<>();
    List<Integer> callees = new ArrayList<>();
    // The assembler also uses CALL, to a local label, as a far jump out of a loop.
    boolean call = last.mnemonic().equals("CALL") && !last.label().startsWith(".L");
    boolean conditional = last.predicated() || last.operands().matches("!?U?P\\d.*");
    if ((!endsBlock(last) || call || conditional) && end < all.size()) {
      next.add(block(end, function));
    }
    MachineBlock.Ending ending = MachineBlock.Ending.CONTINUES;
    if (call) {
      calleesOf(last).forEach(name -> callees.add(function(name)));
    } else if (last.mnemonic().equals("RET")) {
      ending = MachineBlock.Ending.RETURNS;
    } else if (endsBlock(last)) {
      labelsOf(last).forEach(label -> next.add(block(indexOf(label), function)));
      ending = labelsOf(last).isEmpty() ? MachineBlock.Ending.EXITS : ending;
    }
    return new MachineBlock(all.subList(start, end), ints(next), ints(callees), ending, function);
  }

  /** BRA.DIV is taken only where a warp has failed to reconverge, which counts as never. */
  private static boolean endsBlock(Operation operation) {
    return CONTROL.contains(operation.mnemonic()) && !operation.has("DIV");
  }

  /** None for the driver's functions, such as printf; all of the module's for a pointer. */
  private List<String> calleesOf(Operation call) {
    if (!call.operands().matches("U?R\\d.*")) {
      return listing.labels().containsKey(call.label()) ? List.of(call.label()) : List.of();
    }
    return call.has("ABS")
        ? List.of()
        : listing.labels().keySet().stream()
            .filter(label -> label.startsWith("$" + kernel + "$"))
            .toList();
  }

  private int function(String name) {
    int first = block(indexOf(name), starts.size());
    if (name.startsWith("$__internal")) {
      helpers.add(first);
    }
    return first;
  }

  private int block(int start, int function) {
    return blockAt.computeIfAbsent(
        start,
        unused -> {
          starts.add(start);
          functionOf.add(function);
          return starts.size() - 1;
        });
  }

  private int indexOf(String label) {
    Integer index = listing.labels().get(label);
    if (index == null || index >= listing.operations().size()) {
      throw new BadInputException("the disassembly has no code at '" + label + "'");
    }
    return index;
  }

  private static List<String> labelsOf(Operation operation) {
    return operation.label().isEmpty() ? operation.branchTargets() : List.of(operation.label());
  }

  private static int[] ints(List<Integer> values) {
    return values.stream().distinct().mapToInt(Integer::intValue).toArray();
  }
}
