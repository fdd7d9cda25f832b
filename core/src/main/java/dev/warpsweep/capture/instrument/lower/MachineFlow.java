package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.capture.execute.operation.Transfer;
import dev.warpsweep.capture.execute.slice.SlicedKernel;
import dev.warpsweep.capture.execute.slice.Stretch;
import dev.warpsweep.capture.execute.state.WarpState;
import dev.warpsweep.isa.ptx.BasicBlock;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.sass.ControlFlow;
import dev.warpsweep.isa.sass.Operation;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Where a lane may go after each run of a kernel's machine code. */
final class MachineFlow {
  /** In place of a run, for a lane that ends. */
  static final int EXIT = -1;

  private final ControlFlow flow;
  private final int[][] ways;
  private final BitSet choosesCopy = new BitSet();

  MachineFlow(Kernel ptx, PtxFlow ptxFlow, SlicedKernel kernel) {
    flow = kernel.kernel.flow();
    ways = new int[kernel.stretches.size()][];
    for (Stretch stretch : kernel.stretches) {
      Transfer transfer = stretch.transfer;
      int[] successors = flow.runs().get(stretch.run).successors();
      boolean exits = transfer != null && transfer.kind == Transfer.Kind.EXIT;
      ways[stretch.run] =
          IntStream.concat(
                  Arrays.stream(successors).sorted(),
                  exits ? IntStream.of(EXIT) : IntStream.empty())
              .toArray();
      if (transfer != null
          && transfer.kind == Transfer.Kind.JUMP
          && transfer.condition != WarpState.TRUE) {
        NotLowerable.unless(successors.length == 2, "it has a branch to the next instruction");
      }
    }
    for (BasicBlock block : ptx.blocks()) {
      if (ptxFlow.loopClosedBy(block.index()) != PtxFlow.NONE) {
        findCopyChoices(ptx, block.last().line());
      }
    }
  }

  int runs() {
    return ways.length;
  }

  /** The runs that may follow in rising order, and last {@link #EXIT} if the lane may end. */
  int[] ways(int run) {
    return ways[run];
  }

  /**
   * Whether a run's branch chooses among the copies of an unrolled loop. The assembler lays them
   * out from the widest to the narrowest, and enters each whenever the remaining trips fill it.
   */
  boolean choosesCopy(int run) {
    return choosesCopy.get(run);
  }

  List<Operation> operations(int run) {
    ControlFlow.Run span = flow.runs().get(run);
    return flow.listing().operations().subList(span.first(), span.end());
  }

  /**
   * The branches among a loop's copies have the line of the loop's own branch. One more, which has
   * the line of no branch, may stand before them and lead to the narrowest copy.
   */
  private void findCopyChoices(Kernel ptx, int line) {
    int[] own =
        IntStream.range(0, ways.length)
            .filter(run -> ways[run].length > 1 && lastLine(run) == line)
            .toArray();
    if (own.length < 2) {
      return;
    }
    Arrays.stream(own).forEach(choosesCopy::set);
    int before = own[0] - 1;
    if (before >= 0
        && ways[before].length > 1
        && ways[before][1] > own[own.length - 2]
        && ways[before][1] <= own[own.length - 1]) {
      PtxInstruction source = ptx.instructionAt(lastLine(before));
      if (source == null || !source.leaves() || source.guard() == null) {
        choosesCopy.set(before);
      }
    }
  }

  private int lastLine(int run) {
    return operations(run).get(operations(run).size() - 1).ptxLine();
  }
}
