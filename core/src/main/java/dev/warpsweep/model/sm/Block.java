package dev.warpsweep.model.sm;

import dev.warpsweep.model.program.Step;
import dev.warpsweep.trace.BlockRun;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A place for one block on an SM, and the barriers of the block that holds it. It belongs to the
 * {@link Dispatcher} while it is free, and to its {@link Sm} from its arrival to its end. It
 * changes hands only between epochs.
 */
final class Block {
  private static final int BARRIERS = 16;

  final int sm;
  final int firstWarp;

  // Set when the block is handed out.
  @Nullable BlockRun run;
  long number;
  int part;

  /** When the block starts; once it has ended, when the next one could. */
  long time;

  /** See {@link SampleScaling#shareTicks}. */
  double shareAtStart;

  /** Orders the places that became free at the same time. */
  long ticket;

  int liveWarps;
  private final int[] arrived = new int[BARRIERS];

  private final long[] waiting = new long[BARRIERS];
  private int waitingWarps;

  Block(int sm, int firstWarp) {
    this.sm = sm;
    this.firstWarp = firstWarp;
  }

  /** A warp reaches a barrier. Returns the slots of the warps that may now go on. */
  long arrive(Step step, int slot) {
    int barrier = step.barrier() & (BARRIERS - 1);
    arrived[barrier]++;

    if (!step.arrivesOnly()) {
      waiting[barrier] |= 1L << slot;
      waitingWarps++;
    }
    int needed = step.barrierWarps() == 0 ? liveWarps : step.barrierWarps();
    return arrived[barrier] >= needed ? open(barrier) : openIfAllWait();
  }

  /** A warp ends, and barriers no longer wait for it. Returns the warps that may now go on. */
  long leave() {
    liveWarps--;
    if (liveWarps == 0) {
      Arrays.fill(arrived, 0);
    }
    return openIfAllWait();
  }

  /**
   * Opens the barriers if every live warp waits. The captured run ended, so this is no deadlock: on
   * the GPU these warps met at one barrier, which the trace shows as several.
   */
  private long openIfAllWait() {
    long freed = 0;
    for (int barrier = 0;
        waitingWarps > 0 && waitingWarps == liveWarps && barrier < BARRIERS;
        barrier++) {
      freed |= waiting[barrier] == 0 ? 0 : open(barrier);
    }
    return freed;
  }

  private long open(int barrier) {
    long freed = waiting[barrier];
    waitingWarps -= Long.bitCount(freed);
    waiting[barrier] = 0;
    arrived[barrier] = 0;
    return freed;
  }
}
