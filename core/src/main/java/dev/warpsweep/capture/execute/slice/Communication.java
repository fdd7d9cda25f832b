package dev.warpsweep.capture.execute.slice;

import dev.warpsweep.capture.execute.operation.AsyncRequest;
import dev.warpsweep.capture.execute.operation.BarrierOps;
import dev.warpsweep.capture.execute.operation.ClockRead;
import dev.warpsweep.capture.execute.operation.DataMove;
import dev.warpsweep.capture.execute.operation.DataMoves;
import dev.warpsweep.capture.execute.operation.ImageRequest;
import dev.warpsweep.capture.execute.operation.MemoryRequest;
import dev.warpsweep.capture.execute.operation.MicroOp;
import dev.warpsweep.capture.execute.operation.OperandRequest;
import dev.warpsweep.capture.execute.operation.Transfer;
import dev.warpsweep.capture.execute.state.WarpState;
import dev.warpsweep.isa.sass.ControlFlow;
import dev.warpsweep.isa.sass.Mnemonic;
import dev.warpsweep.isa.sass.Opcode;
import dev.warpsweep.isa.sass.Operation;
import dev.warpsweep.trace.Space;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Finds where a kernel's warps and blocks talk through memory. The sign is a loop that reads one
 * address again and again, and is steered by what it finds: a queue's counter, a lock or a flag.
 */
final class Communication {
  // A trace is for any GPU, so these are only typical.
  private static final int BRANCH_CYCLES = 7;
  private static final int POLL_CYCLES = 290;

  /** The loops that do nothing but poll, by their first run. */
  final BitSet pollingLoops = new BitSet();

  /** Whether resident blocks must advance in turns. */
  boolean blocksTalk;

  /** Whether they draw from a queue or take a lock, so that their order decides what each does. */
  boolean blocksCompete;

  /** Whether they form a scan in which each looks back over those before it. */
  boolean looksBack;

  private final DecodedKernel kernel;
  private final Slice slice;
  private final List<List<MicroOp>> kept;
  private boolean pollsGlobal;
  private boolean pollsShared;

  /** Marks the requests that wait, signal or yield among the operations that run. */
  Communication(DecodedKernel kernel, Slice slice, List<List<MicroOp>> kept) {
    this.slice = slice;
    this.kernel = kernel;
    this.kept = kept;
    for (int run = 0; run < kept.size(); run++) {
      for (MicroOp op : kept.get(run)) {
        if (op instanceof DataMove move
            && move.source != null
            && (move.source.isCoherent() || move.source.memory.space() == Space.SHARED)) {
          examine(move, move.source, run);
        } else if (op instanceof ClockRead clock) {
          clock.tripCycles = loopAround(run).map(loop -> tripCycles(loop.getValue())).orElse(0L);
        }
      }
    }
    looksBack &= !blocksCompete;
    kept.stream()
        .flatMap(List::stream)
        .filter(DataMove.class::isInstance)
        .map(DataMove.class::cast)
        .forEach(this::mark);
  }

  /** The innermost loop that holds a run: its head, and its body. */
  private Optional<Map.Entry<Integer, BitSet>> loopAround(int run) {
    return kernel.kernel.flow().loops().entrySet().stream()
        .filter(each -> each.getValue().get(run))
        .min(Comparator.comparingInt(each -> each.getValue().cardinality()));
  }

  /** About what a trip takes a warp that runs alone: its stall counts, and its loads from L2. */
  private long tripCycles(BitSet body) {
    ControlFlow flow = kernel.kernel.flow();
    long cycles = BRANCH_CYCLES;
    for (int run : body.stream().toArray()) {
      ControlFlow.Run span = flow.runs().get(run);
      for (Operation operation : flow.listing().operations().subList(span.first(), span.end())) {
        cycles += operation.stallCycles();
      }
      if (kept.get(run).stream()
          .anyMatch(op -> op instanceof MemoryRequest at && at.isCoherent())) {
        cycles += POLL_CYCLES;
      }
    }
    return cycles;
  }

  private void examine(DataMove move, MemoryRequest request, int run) {
    Map.Entry<Integer, BitSet> loop = loopAround(run).orElse(null);
    if (loop == null) {
      return;
    }
    List<MicroOp> inLoop =
        loop.getValue().stream().mapToObj(kept::get).flatMap(List::stream).toList();
    boolean onlyReads = !counts(move) && inLoop.stream().noneMatch(op -> hasEffect(op, request));
    if (!onlyReads && !request.isCoherent()) {
      return;
    }
    Slice operands = Slice.feedingInTrip(kernel, move, loop.getKey(), loop.getValue());
    BitSet moving = new BitSet();
    operands.neededAt(loop.getKey()).forEach(moving::set);
    moving.and(writtenBy(inLoop));
    boolean loads = onlyReads && request.isCoherent() && move.target == null;
    // The compiler may join the loop that polls with the one around it, which moves on.
    boolean isJoined =
        loads
            && !moving.isEmpty()
            && mayStay(loop.getKey(), loop.getValue(), moving)
            && ends(move, loop.getValue(), new BitSet());
    if ((moving.isEmpty() || isJoined) && isPureBut(operands, move)) {
      blocksTalk |= request.isCoherent();
      request.awaitsChange = !onlyReads && spinsWithItsBlock(move, loop.getKey(), inLoop);
      pollsGlobal |= request.awaitsChange;
      blocksCompete |=
          request.isCoherent() && (move.target != null || !onlyReads) && !request.awaitsChange;
      if (onlyReads) {
        request.waits = true;
        pollingLoops.set(loop.getKey());
        inLoop.forEach(this::joinWait);
        pollsGlobal |= request.isCoherent();
        looksBack |= isJoined || (loads && endsOuterLoop(move, loop.getValue()));
        pollsShared |= request.mayTouch(Space.SHARED);
      }
    }
  }

  /**
   * Whether a loop only loads a flag and meets at barriers, as at CUTLASS's semaphore. It hands
   * nothing else on from trip to trip, so each trip is the same until the flag is written.
   */
  @SuppressWarnings("ReferenceEquality")
  private boolean spinsWithItsBlock(DataMove load, int head, List<MicroOp> inLoop) {
    BitSet written = writtenBy(inLoop);
    Arrays.stream(load.writes).forEach(written::clear);
    return load.target == null
        && Objects.requireNonNull(load.source).memory.widthBytes() <= Long.BYTES
        && slice.neededAt(head).filter(written::get).allMatch(kernel.variables::isPredicate)
        && inLoop.stream()
            .allMatch(
                op ->
                    op == load
                        || op == load.source
                        || op instanceof BarrierOps.Vote
                        || (op.isPure()
                            && !(op instanceof MemoryRequest
                                || op instanceof AsyncRequest
                                || op instanceof ImageRequest)));
  }

  /**
   * Whether what a poll finds also ends a loop around it. So a scan looks back: it takes a block's
   * partial sum and goes on to the one before, until it meets a complete sum. How far it goes
   * depends on timing, so that is left to the replay.
   */
  private boolean endsOuterLoop(DataMove poll, BitSet polling) {
    return kernel.kernel.flow().loops().values().stream()
        .filter(outer -> outer.cardinality() > polling.cardinality() && outer.intersects(polling))
        .anyMatch(outer -> ends(poll, outer, polling));
  }

  /** Whether what a poll finds decides a way out of a loop, other than in the runs left out. */
  private boolean ends(DataMove poll, BitSet body, BitSet leftOut) {
    return body.stream()
        .filter(run -> !leftOut.get(run) && !successors(run).allMatch(body::get))
        .mapToObj(kept::get)
        .flatMap(List::stream)
        .filter(Transfer.class::isInstance)
        .anyMatch(exit -> Slice.feeding(kernel, exit).ops.contains(poll));
  }

  /** Whether some way round a loop writes none of the variables that move an address. */
  private boolean mayStay(int head, BitSet body, BitSet moving) {
    BitSet open = (BitSet) body.clone();
    body.stream().filter(run -> moves(kept.get(run), moving)).forEach(open::clear);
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
  private static boolean moves(List<MicroOp> run, BitSet moving) {
    return run.stream()
        .filter(op -> Arrays.stream(op.writes).anyMatch(moving::get))
        .anyMatch(
            op ->
                op.guard == WarpState.TRUE
                    || run.stream()
                        .anyMatch(exit -> exit instanceof Transfer && exit.guard == op.guard));
  }

  private IntStream successors(int run) {
    return IntStream.of(kernel.kernel.flow().runs().get(run).successors());
  }

  /** A sleep between polls, or a look at the clock, is part of the wait. */
  private void joinWait(MicroOp op) {
    String opcode = kernel.kernel.flow().listing().operations().get(op.instruction).opcode();
    if (op instanceof OperandRequest length && Opcode.of(opcode).is(Mnemonic.NANOSLEEP)) {
      length.isLeftOut = true;
    } else if (op instanceof ClockRead clock) {
      clock.boundsWait = true;
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private static boolean isPureBut(Slice operands, DataMove move) {
    return operands.ops.stream().allMatch(op -> op == move || op.isPure());
  }

  private static BitSet writtenBy(List<MicroOp> ops) {
    BitSet written = new BitSet();
    ops.forEach(op -> Arrays.stream(op.writes).forEach(written::set));
    return written;
  }

  /** The compiler may put a loop's first look before it, so every coherent read may end a wait. */
  private void mark(DataMove move) {
    MemoryRequest source = move.source;
    if (source != null && source.isCoherent()) {
      source.talks = blocksTalk;
      source.looksBack = looksBack && move.target == null;
      source.yields = blocksCompete && counts(move);
      source.waits |= pollsGlobal && !counts(move) && move.writes.length > 0 && !move.temporary;
    }
    MemoryRequest target = move.target;
    if (target != null) {
      // A store's value is computed only if it steers, so even a plain one may be what a poll
      // finds.
      target.signals =
          (pollsGlobal && target.mayTouch(Space.GLOBAL))
              || (pollsShared && target.mayTouch(Space.SHARED));
    }
  }

  private static boolean counts(DataMove move) {
    return move instanceof DataMoves.Atomic atomic && atomic.counts;
  }

  @SuppressWarnings("ReferenceEquality")
  private static boolean hasEffect(MicroOp op, MemoryRequest poll) {
    return op instanceof BarrierOps.Arrive
        || op instanceof BarrierOps.OfCluster
        || op instanceof AsyncRequest
        || (op instanceof ImageRequest image && image.store != null)
        || (op instanceof MemoryRequest request
            && request != poll
            && request.store != null
            && request.memory.space() != Space.LOCAL);
  }
}
