package dev.warpsweep.capture.instrument.lower;

import com.carrotsearch.hppc.IntArrayList;
import dev.warpsweep.isa.ptx.BasicBlock;
import dev.warpsweep.isa.ptx.Kernel;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Chooses the PTX blocks by which a lane's way through the machine code is told. A landmark has a
 * {@linkplain LineCopies placement}: a lane that goes through one of those runs has logged the
 * block once for each copy there. Blocks that decide nothing are no landmarks, which leaves the
 * assembler free to move their instructions.
 */
final class Landmarks {
  private final Kernel ptx;
  private final PtxFlow flow;
  private final MachineFlow machine;
  private final LineCopies copies;
  private final BitSet chosen = new BitSet();
  private final int[][] byRun;
  private final boolean countsEveryLoop;

  Landmarks(Kernel ptx, PtxFlow flow, MachineFlow machine, Binding[] bindings) {
    this.ptx = ptx;
    this.flow = flow;
    this.machine = machine;
    copies = new LineCopies(ptx, machine, bindings);
    List<IntArrayList> held = Stream.generate(IntArrayList::new).limit(machine.runs()).toList();
    List<BasicBlock> dominatorsFirst =
        ptx.blocks().stream()
            .sorted(Comparator.comparingLong(block -> flow.withDominators(block.index()).count()))
            .toList();
    for (BasicBlock block : dominatorsFirst) {
      for (int run : place(block)) {
        chosen.set(block.index());
        held.get(run).add(block.index());
      }
    }
    byRun =
        held.stream()
            .map(blocks -> Arrays.stream(blocks.toArray()).sorted().toArray())
            .toArray(int[][]::new);
    countsEveryLoop =
        IntStream.range(0, ptx.blocks().size())
            .filter(block -> flow.loopClosedBy(block) != PtxFlow.NONE)
            .allMatch(closing -> flow.oncePerTrip(closing).anyMatch(chosen::get));
  }

  /** If not, the trips of an inner loop may run together with those of its next start. */
  boolean countsEveryLoop() {
    return countsEveryLoop;
  }

  boolean has(int block) {
    return chosen.get(block);
  }

  /** The landmarks that a run carries out, each once for every copy, in rising order. */
  int[] of(int run) {
    return byRun[run];
  }

  /** A block's placement; empty if it is no landmark. Its branch is best, as that never moves. */
  private List<Integer> place(BasicBlock block) {
    int index = block.index();
    List<Integer> branch = copies.ofBranch(block);
    int header = flow.loopClosedBy(index);
    if (header != PtxFlow.NONE && flow.oncePerTrip(index).anyMatch(chosen::get)) {
      return List.of(); // An earlier block counts this loop's trips.
    }
    // Merging leaves fewer copies of an access than of its block, but nothing makes more.
    int lastBranchBefore = lastBranchBefore(index);
    List<Integer> fullest =
        copies
            .ofAccesses(block)
            .filter(runs -> runs.get(0) > lastBranchBefore)
            .max(Comparator.comparingInt(List::size))
            .orElse(List.of());
    if (fullest.isEmpty()
        && (header != PtxFlow.NONE || !branch.isEmpty())
        && flow.isInLoop(index)) {
      return byVote(block, branch);
    } else if (!branch.isEmpty()) {
      // An unrolled loop has branches that are no trips, and trips that have no branch.
      return fullest.size() > branch.size() || (header != PtxFlow.NONE && branch.size() > 1)
          ? fullest
          : branch;
    } else if (fullest.size() > 1 && flow.isInLoop(index)) {
      return fullest;
    }
    return !flow.isConditional(index)
        ? List.of()
        : fullest.isEmpty() ? armsThatHold(block) : fullest;
  }

  /**
   * The run of the nearest branch that every way to a block passes. What stands there was hoisted.
   */
  private int lastBranchBefore(int block) {
    return flow.withDominators(block)
        .skip(1)
        .mapToObj(each -> copies.ofBranch(ptx.blocks().get(each)))
        .filter(runs -> !runs.isEmpty())
        .mapToInt(runs -> runs.get(0))
        .findFirst()
        .orElse(-1);
  }

  /** Only arithmetic shows how far a loop without accesses was unrolled. Each line has one vote. */
  private List<Integer> byVote(BasicBlock block, List<Integer> branch) {
    List<List<List<Integer>>> ranked =
        Stream.concat(Stream.of(branch).filter(runs -> !runs.isEmpty()), copies.ofArithmetic(block))
            .collect(Collectors.groupingBy(List::size))
            .values()
            .stream()
            .sorted(Comparator.comparingInt(agreeing -> -agreeing.size()))
            .toList();
    NotLowerable.unless(
        ranked.size() < 2 || ranked.get(0).size() > ranked.get(1).size(),
        "it is not clear how far a loop was unrolled");
    return ranked.isEmpty() ? List.of() : ranked.get(0).get(0);
  }

  /** For each branch that leads to a block, the one side of it that holds code of that block. */
  private List<Integer> armsThatHold(BasicBlock block) {
    SortedSet<Integer> arms = new TreeSet<>();
    for (int before : flow.predecessors(block.index())) {
      for (int run : copies.ofBranch(ptx.blocks().get(before))) {
        int[] holding = Arrays.stream(machine.ways(run)).filter(way -> holds(way, block)).toArray();
        if (holding.length != 1) {
          return List.of();
        }
        arms.add(holding[0]);
      }
    }
    return List.copyOf(arms);
  }

  private boolean holds(int run, BasicBlock block) {
    return run != MachineFlow.EXIT
        && machine.operations(run).stream()
            .anyMatch(
                operation ->
                    !operation.predicated()
                        && operation.ptxLine() >= block.first().line()
                        && operation.ptxLine() <= block.last().line());
  }
}
