package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.isa.ptx.Grouping;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.sass.MachineGraph;
import dev.warpsweep.isa.sass.Operation;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Instruction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts machine blocks into a trace's stretches. A block is one stretch, unless the lanes of a warp
 * can fall into groups on the way through it.
 */
final class Stretches {
  /** These need all lanes to name the same members. Shuffles do not. */
  private static final Set<String> UNANIMOUS = Set.of("VOTE", "MATCH", "REDUX");

  /**
   * A stretch that ends by telling groups of lanes apart.
   *
   * @param counter which count of executions it shares with the other copies of its instruction
   * @param counts false where a branch before it has counted this execution
   * @param branches whether several groups take other stretches in place of the rest of the block;
   *     if not, each runs the next stretches alone
   * @param from the first of those stretches
   * @param to the one after their last
   */
  record Split(
      Grouping grouping, int counter, boolean counts, boolean branches, int from, int to) {}

  final Code code;
  private final Kernel kernel;
  private final int[] firstStretch;
  private final List<List<Instruction>> stretches = new ArrayList<>();
  private final Map<Integer, Split> splits = new HashMap<>();
  private final Map<List<Object>, Integer> counters = new HashMap<>();

  Stretches(Kernel kernel, PtxLines lines, MachineGraph graph, List<List<Binding>> bindings) {
    this.kernel = kernel;
    List<Operation> all =
        graph.blocks().stream().flatMap(block -> block.operations().stream()).toList();
    firstStretch = new int[graph.blocks().size() + 1];
    Map<Integer, List<Operation>> detours = new TreeMap<>();
    int start = 0;
    for (int block = 0; block < bindings.size(); block++) {
      List<Operation> operations = graph.blocks().get(block).operations();
      List<Instruction> instructions = Instructions.of(operations, bindings.get(block), lines);
      List<Operation> detour = kernel.hasGroupings() ? graph.divergentPath(block) : List.of();
      int branch = 0;
      if (needsUnanimity(detour)) {
        while (!operations.get(branch).has("DIV")) {
          branch++;
        }
        branch++;
        cut(all.subList(start, all.size()), instructions.subList(0, branch), null);
        detours.put(stretches.size() - 1, detour);
      }
      cut(
          all.subList(start + branch, all.size()),
          instructions.subList(branch, operations.size()),
          null);
      firstStretch[block + 1] = stretches.size();
      start += operations.size();
    }
    detours.forEach((stretch, path) -> addDetour(stretch, path, lines));
    code = new Code(stretches);
  }

  /** A block's stretches run from this number up to that of the next block. */
  int first(int block) {
    return firstStretch[block];
  }

  @Nullable Split splitAt(int stretch) {
    return splits.get(stretch);
  }

  int counters() {
    return counters.size();
  }

  /** A path with a barrier is left out: a warp must arrive once, not once for each group. */
  private static boolean needsUnanimity(List<Operation> path) {
    List<String> mnemonics = path.stream().map(Operation::mnemonic).toList();
    return mnemonics.stream().anyMatch(UNANIMOUS::contains) && !mnemonics.contains("BAR");
  }

  private void addDetour(int stretch, List<Operation> path, PtxLines lines) {
    nextGrouping(path, Grouping.Kind.MEMBERS)
        .ifPresent(
            members -> {
              int from = stretches.size();
              cut(path, Instructions.of(path, List.of(), lines), members);
              splits.put(
                  stretch,
                  new Split(members, counter(members, "BRA"), true, true, from, stretches.size()));
            });
  }

  /**
   * Adds instructions as stretches, with each that compares lanes in one of its own.
   *
   * @param operations theirs, and those that follow
   * @param branchedOn the members that a branch to this code has compared
   */
  private void cut(
      List<Operation> operations, List<Instruction> instructions, @Nullable Grouping branchedOn) {
    TreeSet<Integer> cuts = new TreeSet<>(List.of(0, instructions.size()));
    Map<Integer, Grouping> compared = new HashMap<>();
    for (int at = 0; at < instructions.size(); at++) {
      Grouping grouping = comparedBy(operations.subList(at, operations.size()), branchedOn);
      if (grouping != null) {
        compared.put(at, grouping);
        cuts.addAll(List.of(at, at + 1, endOfTurn(operations, at, instructions.size())));
      }
    }
    int first = stretches.size();
    List<Integer> starts = List.copyOf(cuts);
    for (int piece = 0; piece + 1 < starts.size(); piece++) {
      int at = starts.get(piece);
      Grouping grouping = compared.get(at);
      if (grouping == null) {
        stretches.add(instructions.subList(at, starts.get(piece + 1)));
      } else {
        stretches.add(List.of(instructions.get(at).withGroups()));
        boolean counts = !grouping.equals(branchedOn);
        int counter = counter(grouping, counts ? operations.get(at).mnemonic() : "BRA");
        int to = first + starts.indexOf(endOfTurn(operations, at, instructions.size()));
        splits.put(
            first + piece, new Split(grouping, counter, counts, false, first + piece + 1, to));
      }
    }
  }

  /** What the first of some operations compares across the warp, if anything. */
  private @Nullable Grouping comparedBy(List<Operation> operations, @Nullable Grouping branchedOn) {
    Operation operation = operations.get(0);
    boolean matches = operation.opcode().startsWith("MATCH.ANY");
    if (!matches
        && !(operation.mnemonic().equals("WARPSYNC") && operation.operands().startsWith("R"))) {
      return null;
    }
    // The assembler also matches on its own, to see whether a shuffle's members are all here.
    return nextGrouping(matches ? List.of(operation) : List.of(), Grouping.Kind.VALUE)
        .or(() -> Optional.ofNullable(branchedOn))
        .or(() -> nextGrouping(operations, Grouping.Kind.MEMBERS))
        .orElse(null);
  }

  private Optional<Grouping> nextGrouping(List<Operation> operations, Grouping.Kind kind) {
    return operations.stream()
        .flatMap(operation -> kernel.groupingsAt(operation.ptxLine()).stream())
        .filter(grouping -> grouping.kind() == kind)
        .findFirst();
  }

  /** Groups that an operation lets through one at a time meet again after the next BSYNC. */
  private static int endOfTurn(List<Operation> operations, int at, int limit) {
    int end = at + 1;
    if (Stream.of("EXCLUSIVE", "COLLECTIVE").anyMatch(operations.get(at)::has)) {
      while (end < limit && !operations.get(end - 1).mnemonic().equals("BSYNC")) {
        end++;
      }
    }
    return end;
  }

  private int counter(Grouping grouping, String mnemonic) {
    return counters.computeIfAbsent(List.of(grouping.index(), mnemonic), unused -> counters.size());
  }
}
