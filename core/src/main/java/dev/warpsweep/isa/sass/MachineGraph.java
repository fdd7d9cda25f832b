package dev.warpsweep.isa.sass;

import dev.warpsweep.BadInputException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The control flow of a kernel and the functions that it calls. Block 0 is the kernel's first. */
public final class MachineGraph {

  private static final String HELPER = "$__internal";
  private static final Pattern FRAME = Pattern.compile("R1, (?:PT, PT, )?R1, -?0x.*");

  private final Listing listing;
  private final String kernel;
  private final BitSet targets = new BitSet();
  private final Map<Integer, Integer> blockAt = new HashMap<>();
  private final List<Integer> starts = new ArrayList<>();
  private final Map<Integer, Integer> functionStart = new HashMap<>();
  private final Set<Integer> helpers = new HashSet<>();
  private final List<MachineBlock> blocks = new ArrayList<>();

  public MachineGraph(Listing listing, String kernel) {
    this.listing = listing;
    this.kernel = kernel;
    for (Operation operation : listing.operations()) {
      if (endsBlock(operation)) {
        labelsOf(operation).stream()
            .filter(listing.labels()::containsKey)
            .forEach(label -> targets.set(indexOf(label)));
      }
    }
    function(kernel);
    readAll();
    // Now that all are known, number them by address, so that falling through is a step of one.
    int entry = indexOf(kernel);
    starts.sort(
        Comparator.comparingInt(at -> Math.floorMod(at - entry, listing.operations().size())));
    IntStream.range(0, starts.size()).forEach(block -> blockAt.put(starts.get(block), block));
    blocks.clear();
    readAll();
  }

  private void readAll() {
    while (blocks.size() < starts.size()) {
      int start = starts.get(blocks.size());
      blocks.add(read(start, Objects.requireNonNull(functionStart.get(start))));
    }
  }

  public List<MachineBlock> blocks() {
    return blocks;
  }

  public int[][] successors() {
    return blocks.stream().map(MachineBlock::successors).toArray(int[][]::new);
  }

  /** Whether a block is part of the assembler's own library, which the PTX does not show. */
  public boolean isHelper(int block) {
    return helpers.contains(functionStart.get(starts.get(block)));
  }

  /**
   * The blocks that ordinary values take through a function without loops or data of its own: at
   * each branch, on to the next instruction, since the assembler branches away for special cases.
   */
  public int[] usualPath(int function) {
    Set<Integer> path = new LinkedHashSet<>();
    for (int block = function; path.add(block) && blocks.get(block).successors().length > 0; ) {
      block = blocks.get(block).successors()[0];
    }
    return path.stream().mapToInt(Integer::intValue).toArray();
  }

  /**
   * What a block's {@code BRA.DIV} runs in place of the rest of the block, with calls written out.
   * Empty if there is none, or if it does not lead straight to the block's end.
   */
  public List<Operation> divergentPath(int block) {
    List<Operation> own = blocks.get(block).operations();
    List<Operation> path = new ArrayList<>();
    return own.stream()
        .filter(operation -> operation.has("DIV") && !operation.label().isEmpty())
        .findFirst()
        .map(branch -> straightOn(indexOf(branch.label()), true, path))
        .filter(last -> listing.labels().getOrDefault(last, -1) == starts.get(block) + own.size())
        .map(last -> path)
        .orElse(List.of());
  }

  /** Collects operations up to the first that leaves, and returns the label that it names. */
  private String straightOn(int start, boolean intoCalls, List<Operation> path) {
    for (Operation operation : listing.operations().subList(start, listing.operations().size())) {
      path.add(operation);
      if (intoCalls && is(operation, Mnemonic.CALL) && operation.label().startsWith(HELPER)) {
        straightOn(indexOf(operation.label()), false, path);
      } else if (endsBlock(operation)) {
        return operation.predicated() ? "" : operation.label();
      }
    }
    return "";
  }

  /** Whether every way from the start of its function to {@code block} leads through another. */
  public boolean dominates(int other, int block) {
    BitSet seen = new BitSet();
    seen.set(other);
    Deque<Integer> open = new ArrayDeque<>(List.of(blocks.get(block).function()));
    while (!open.isEmpty()) {
      int next = open.remove();
      if (!seen.get(next)) {
        seen.set(next);
        Arrays.stream(blocks.get(next).successors()).forEach(open::add);
      }
    }
    return other == block || !seen.get(block);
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
    boolean call = is(last, Mnemonic.CALL) && !last.label().startsWith(".L");
    boolean conditional = last.predicated() || last.operands().matches("!?U?P\\d.*");
    if ((!endsBlock(last) || call || conditional) && end < all.size()) {
      next.add(block(end, function));
    }
    MachineBlock.Ending ending = MachineBlock.Ending.CONTINUES;
    if (call) {
      calleesOf(last).forEach(name -> callees.add(function(name)));
    } else if (is(last, Mnemonic.RET)) {
      ending = MachineBlock.Ending.RETURNS;
    } else if (endsBlock(last)) {
      labelsOf(last).forEach(label -> next.add(block(indexOf(label), function)));
      ending = labelsOf(last).isEmpty() ? MachineBlock.Ending.EXITS : ending;
    }
    return new MachineBlock(
        all.subList(start, end),
        ints(next),
        ints(callees.stream().sorted().toList()),
        ending,
        block(function, function));
  }

  private static boolean is(Operation operation, Mnemonic mnemonic) {
    return Opcode.of(operation.opcode()).is(mnemonic);
  }

  /** A BRA.DIV rejoins its block's successor, so it is no part of a lane's way. */
  private static boolean endsBlock(Operation operation) {
    return Opcode.of(operation.opcode()).branches() && !operation.has("DIV");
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
    int start = indexOf(name);
    if (name.startsWith(HELPER)) {
      helpers.add(start);
    }
    return block(start, start);
  }

  private int block(int start, int function) {
    return blockAt.computeIfAbsent(
        start,
        unused -> {
          starts.add(start);
          functionStart.put(start, function);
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
