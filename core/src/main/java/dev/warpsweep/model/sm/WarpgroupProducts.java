package dev.warpsweep.model.sm;

import dev.warpsweep.arch.Key;
import dev.warpsweep.isa.sass.WarpgroupProduct;
import dev.warpsweep.model.common.Clock;
import dev.warpsweep.model.common.SerialUnit;
import dev.warpsweep.model.program.AsyncOperation;
import dev.warpsweep.model.program.PipeDemand;

/**
 * An SM's {@code wgmma} in flight. A warp queues its quarter of a product at its scheduler's tensor
 * core and goes on. The product holds that core until it has both read its operands from shared
 * memory and multiplied them, whichever is slower.
 */
final class WarpgroupProducts {
  /** A wait can leave at most seven groups in flight. */
  private static final int GROUPS = 8;

  /** When each scheduler's tensor core is free. */
  private final long[] freeAt;

  // For each slot: when its latest product and its latest groups end, and how many it has closed.
  private final long[] productEnds;
  private final long[][] groupEnds;
  private final int[] groups;

  private final SerialUnit array;
  private final PipeDemand pipes;
  private final long wavefrontTicks;
  private final long leastTicks;
  private final long latency;

  /** The time of the data array that queued products have yet to take, and when they end. */
  private long unreadTicks;

  private long lastEnd;

  /** All the time of the data array that products have asked for. */
  long sharedTicks;

  WarpgroupProducts(Clock clock, SerialUnit array, int slots) {
    this.array = array;
    freeAt = new long[clock.gpu().whole(Key.SM_SCHEDULERS)];
    productEnds = new long[slots];
    groupEnds = new long[slots][GROUPS];
    groups = new int[slots];
    pipes = new PipeDemand(clock.gpu());
    wavefrontTicks = clock.cycles(Key.L1_WAVEFRONT_CYCLES);
    leastTicks = clock.cycles(Key.WGMMA_LEAST_CYCLES);
    latency = clock.cycles(Key.WGMMA_LATENCY_CYCLES);
  }

  void issue(Warp warp, AsyncOperation operation, long time) {
    WarpgroupProduct product = operation.product();
    long readTicks = product.sharedWavefronts() * wavefrontTicks;
    long ticks = Math.max(leastTicks, Math.max(readTicks, pipes.ticksOf(product)));
    int scheduler = warp.slot % freeAt.length;
    long start = Math.max(time, freeAt[scheduler]);
    freeAt[scheduler] = start + ticks;
    productEnds[warp.slot] = start + ticks + latency;
    lastEnd = Math.max(lastEnd, start + ticks);
    unreadTicks += readTicks / WarpgroupProduct.WARPS;
    sharedTicks += readTicks / WarpgroupProduct.WARPS;
  }

  void closeGroup(Warp warp) {
    groupEnds[warp.slot][groups[warp.slot]++ & (GROUPS - 1)] = productEnds[warp.slot];
  }

  /** When all but so many of a warp's newest groups are complete. */
  long doneAt(Warp warp, int groupsLeft) {
    return groupEnds[warp.slot][
        (groups[warp.slot] - 1 - Math.min(groupsLeft, GROUPS - 1)) & (GROUPS - 1)];
  }

  /**
   * Takes one slot's share of the reads from the data array, which other accesses then wait for.
   */
  void readOperands(long now) {
    if (unreadTicks > 0) {
      long ticks = unreadTicks * Arbiter.SLOT_TICKS / Math.max(Arbiter.SLOT_TICKS, lastEnd - now);
      array.take(now, now, ticks);
      unreadTicks -= ticks;
    }
  }
}
