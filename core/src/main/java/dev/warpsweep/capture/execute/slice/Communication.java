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
import dev.warpsweep.isa.sass.Mnemonic;
import dev.warpsweep.isa.sass.Opcode;
import dev.warpsweep.trace.Space;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;

/**
 * Finds where a kernel's warps and blocks talk through memory. The sign is a loop that reads one
 * address again and again, and is steered by what it finds: a queue's counter, a lock or a flag.
 */
final class Communication {
  /** The loops that do nothing but poll, by their first run. */
  final BitSet pollingLoops = new BitSet();

  /** Whether resident blocks must advance in turns. */
  boolean blocksTalk;

  /** Whether they draw from a queue or take a lock, so that their order decides what each does. */
  boolean blocksCompete;

  /**
   * Whether they form a scan in which each takes the partial sums of those before it, until it
   * meets a complete one. How far it goes depends on timing, so that is left to the replay.
   */
  boolean looksBack;

  private final DecodedKernel kernel;
  private final Slice slice;
  private boolean pollsGlobal;
  private boolean pollsShared;

  /** Marks the requests that wait, signal or yield among the operations that run. */
  Communication(DecodedKernel kernel, Slice slice, List<List<MicroOp>> kept) {
    this.slice = slice;
    this.kernel = kernel;
    for (int run = 0; run < kept.size(); run++) {
      for (MicroOp op : kept.get(run)) {
        if (op instanceof DataMove move && move.source != null && mayPoll(move.source)) {
          LoopBody.around(kernel, kept, run).ifPresent(loop -> examine(move, loop));
        } else if (op instanceof ClockRead clock) {
          clock.tripCycles =
              LoopBody.around(kernel, kept, run).map(LoopBody::tripCycles).orElse(0L);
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

  /** Before sm_80, {@code cuda::barrier} polls shared memory with a strong generic load. */
  private boolean mayPoll(MemoryRequest read) {
    return read.isCoherent()
        || read.memory.space() == Space.SHARED
        || (read.mayTouch(Space.SHARED) && opcodeOf(read).has("STRONG"));
  }

  private Opcode opcodeOf(MicroOp op) {
    return Opcode.of(kernel.kernel.flow().listing().operations().get(op.instruction).opcode());
  }

  private void examine(DataMove move, LoopBody loop) {
    MemoryRequest request = Objects.requireNonNull(move.source);
    boolean onlyReads = !counts(move) && loop.ops().noneMatch(op -> hasEffect(op, request));
    if (!onlyReads && !request.isCoherent()) {
      return;
    }
    Slice operands = Slice.feedingInTrip(kernel, move, loop.head, loop.runs);
    BitSet moving = new BitSet();
    operands.neededAt(loop.head).forEach(moving::set);
    moving.and(loop.written());
    boolean loads = onlyReads && request.isCoherent() && move.target == null;
    // A scan looks back in a loop around the one that polls, but the compiler may join the two.
    boolean isJoined = loads && !moving.isEmpty() && loop.mayKeep(moving) && loop.isEndedBy(move);
    if ((moving.isEmpty() || isJoined) && isPureBut(operands, move)) {
      blocksTalk |= request.isCoherent();
      request.awaitsChange = !onlyReads && spinsWithItsBlock(move, loop);
      pollsGlobal |= request.awaitsChange;
      blocksCompete |=
          request.isCoherent() && (move.target != null || !onlyReads) && !request.awaitsChange;
      if (onlyReads) {
        request.waits = true;
        pollingLoops.set(loop.head);
        loop.ops().forEach(this::joinWait);
        pollsGlobal |= request.isCoherent();
        looksBack |= isJoined || (loads && loop.hasOuterLoopEndedBy(move));
        pollsShared |= request.mayTouch(Space.SHARED);
      }
    }
  }

  /**
   * Whether a loop only loads a flag and meets at barriers, as at CUTLASS's semaphore. It hands
   * nothing else on from trip to trip, so each trip is the same until the flag is written.
   */
  @SuppressWarnings("ReferenceEquality")
  private boolean spinsWithItsBlock(DataMove load, LoopBody loop) {
    BitSet written = loop.written();
    Arrays.stream(load.writes).forEach(written::clear);
    return load.target == null
        && Objects.requireNonNull(load.source).memory.widthBytes() <= Long.BYTES
        && slice.neededAt(loop.head).filter(written::get).allMatch(kernel.variables::isPredicate)
        && loop.ops()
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

  /** A sleep between polls, or a look at the clock, is part of the wait. */
  private void joinWait(MicroOp op) {
    if (op instanceof OperandRequest length && opcodeOf(op).is(Mnemonic.NANOSLEEP)) {
      length.isLeftOut = true;
    } else if (op instanceof ClockRead clock) {
      clock.boundsWait = true;
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private static boolean isPureBut(Slice operands, DataMove move) {
    return operands.ops.stream().allMatch(op -> op == move || op.isPure());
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
      // Only stores whose values steer are here, so even a plain one may be what a poll finds.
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
