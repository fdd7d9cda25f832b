package dev.warpsweep.capture.execute.slice;

import dev.warpsweep.capture.execute.operation.MemoryRequest;
import dev.warpsweep.capture.execute.operation.MicroOp;
import dev.warpsweep.capture.execute.operation.Transfer;
import dev.warpsweep.capture.execute.state.WarpState;
import dev.warpsweep.isa.sass.ControlFlow;
import dev.warpsweep.isa.sass.Operation;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The runs of one loop, with those of their operations that the slice keeps. */
final class LoopBody {
  // A trace is for any GPU, so these are only typical.
  private static final int BRANCH_CYCLES = 7;
  private static final int POLL_CYCLES = 290;

  final int head;
  final BitSet runs;

  private final DecodedKernel kernel;
  private final ControlFlow flow;
  private final List<List<MicroOp>> kept;

  private LoopBody(DecodedKernel kernel, List<List<MicroOp>> kept, int head, BitSet runs) {
    this.kernel = kernel;
    this.kept = kept;
    this.head = head;
    this.runs = runs;
    flow = kernel.kernel.flow();
  }

  /** The innermost loop that holds a run. */
  static Optional<LoopBody> around(DecodedKernel kernel, List<List<MicroOp>> kept, int run) {
    return all(kernel, kept)
        .filter(loop -> loop.runs.get(run))
        .min(Comparator.comparingInt(loop -> loop.runs.cardinality()));
  }

  private static Stream<LoopBody> all(DecodedKernel kernel, List<List<MicroOp>> kept) {
    return kernel.kernel.flow().loops().entrySet().stream()
        .map(loop -> new LoopBody(kernel, kept, loop.getKey(), loop.getValue()));
  }

  Stream<MicroOp> ops() {
    return runs.stream().mapToObj(kept::get).flatMap(List::stream);
  }

  /** The variables that it writes. */
  BitSet written() {
    return writtenIn(kept, runs.stream());
  }

  static BitSet writtenIn(List<List<MicroOp>> kept, IntStream runs) {
    BitSet written = new BitSet();
    runs.mapToObj(kept::get)
        .flatMap(List::stream)
        .forEach(op -> Arrays.stream(op.writes).forEach(written::set));
    return written;
  }

  /** About what a trip takes a warp that runs alone: its stall counts, and its loads from L2. */
  long tripCycles() {
    long cycles = BRANCH_CYCLES;
    for (int run : runs.stream().toArray()) {
      ControlFlow.Run span = flow.runs().get(run);
      for (Operation operation : flow.listing().operations().subList(span.first(), span.end())) {
        cycles += operation.stallCycles();
      }
      boolean polls =
          kept.get(run).stream().anyMatch(op -> op instanceof MemoryRequest at && at.isCoherent());
      cycles += polls ? POLL_CYCLES : 0;
    }
    return cycles;
  }

  /** Whether an operation's result decides a way out of it. */
  boolean isEndedBy(MicroOp op) {
    return isEndedBy(op, new BitSet());
  }

  private boolean isEndedBy(MicroOp op, BitSet runsLeftOut) {
    return runs.stream()
        .filter(run -> !runsLeftOut.get(run) && !successors(run).allMatch(runs::get))
        .mapToObj(kept::get)
        .flatMap(List::stream)
        .filter(Transfer.class::isInstance)
        .anyMatch(exit -> Slice.feeding(kernel, exit).ops.contains(op));
  }

  /** Whether an operation's result decides a way out of a loop around this one. */
  boolean hasOuterLoopEndedBy(MicroOp op) {
    return all(kernel, kept)
        .filter(outer -> outer.runs.cardinality() > runs.cardinality())
        .anyMatch(outer -> outer.runs.intersects(runs) && outer.isEndedBy(op, runs));
  }

  /** Whether some way round it writes none of some variables. */
  boolean mayKeep(BitSet variables) {
    BitSet open = (BitSet) runs.clone();
    runs.stream().filter(run -> changes(kept.get(run), variables)).forEach(open::clear);
    Deque<Integer> reached = new ArrayDeque<>(List.of(head));
    while (!reached.isEmpty()) {
      int run = reached.remove();
      if (open.get(run)) {
        if (successors(run).anyMatch(next -> next == head)) {
          return true;
        }
        open.clear(run);
        successors(run).forEach(reached::add);
      }
    }
    return false;
  }

  /** A write under the guard of the run's own branch is made whenever the loop goes on. */
  private static boolean changes(List<MicroOp> run, BitSet variables) {
    return run.stream()
        .filter(op -> Arrays.stream(op.writes).anyMatch(variables::get))
        .anyMatch(
            op ->
                op.guard == WarpState.TRUE
                    || run.stream()
                        .anyMatch(exit -> exit instanceof Transfer && exit.guard == op.guard));
  }

  private IntStream successors(int run) {
    return IntStream.of(flow.runs().get(run).successors());
  }
}
