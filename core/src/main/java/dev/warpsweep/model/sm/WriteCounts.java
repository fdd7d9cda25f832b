package dev.warpsweep.model.sm;

import com.carrotsearch.hppc.LongLongHashMap;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.warpsweep.model.common.Clock;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.function.Consumer;

/**
 * The signalling writes that each address has had, and the warps that wait for more. There is one
 * for each block's shared memory and one for global memory.
 */
final class WriteCounts {
  private final LongLongHashMap counts = new LongLongHashMap();
  private final LongLongHashMap lastTicks = new LongLongHashMap();
  private final LongObjectHashMap<PriorityQueue<Warp>> waiters = new LongObjectHashMap<>();

  /**
   * When an address has had so many writes, or {@link Clock#UNKNOWN} if it has not yet. It changes
   * nothing, so threads may ask at the same time.
   */
  long reachedAt(long address, long writes) {
    long count = counts.get(address);
    // Only the last write's time is kept. One that others have followed is taken to be over.
    return count < writes ? Clock.UNKNOWN : count == writes ? lastTicks.get(address) : 0;
  }

  /** Holds a warp until its {@link Warp#awaitedAddress} has had its {@link Warp#awaitedWrites}. */
  void park(Warp warp) {
    if (!waiters.containsKey(warp.awaitedAddress)) {
      waiters.put(
          warp.awaitedAddress,
          new PriorityQueue<>(Comparator.comparingLong(waiter -> waiter.awaitedWrites)));
    }
    waiters.get(warp.awaitedAddress).add(warp);
  }

  /** Counts a write that is performed at a time, and hands on the warps that waited for it. */
  void add(long address, long time, Consumer<Warp> woken) {
    long count = counts.addTo(address, 1);
    lastTicks.put(address, Math.max(time, lastTicks.get(address)));
    PriorityQueue<Warp> queue = waiters.get(address);
    while (queue != null && !queue.isEmpty() && queue.element().awaitedWrites <= count) {
      woken.accept(queue.remove());
    }
  }
}
