package dev.warpsweep.capture.execute.memory;

import dev.warpsweep.capture.program.Backend;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/**
 * A warp's latest stores to shared memory, since it last waited for anything. Where one of them
 * covers a load, no other warp's store can be what the load reads.
 *
 * <p>{@link Writers} alone cannot tell that. A kernel may build a tensor map in memory that later
 * holds its tiles, and all that made the tiles would seem to steer.
 */
public final class OwnStores {
  private static final int MOST = 64;

  private final Deque<Stored> newestFirst = new ArrayDeque<>();

  private record Stored(StoreUse store, long low, long high, boolean whole) {}

  public void clear() {
    newestFirst.clear();
  }

  /** {@code whole} says whether it wrote every byte from {@code low} up to {@code high}. */
  public void add(StoreUse store, long low, long high, boolean whole) {
    if (newestFirst.size() == MOST) {
      newestFirst.removeLast();
    }
    newestFirst.addFirst(new Stored(store, low, high, whole));
  }

  /**
   * Whether a load that steers reads only what these stores wrote.
   *
   * @throws Backend.StartAgain if so, and one of them left its value out
   */
  public boolean cover(long low, long high) {
    List<StoreUse> met = new ArrayList<>();
    for (Stored stored : newestFirst) {
      if (low < stored.high && high > stored.low) {
        met.add(stored.store);
      }
      if (stored.whole && low >= stored.low && high <= stored.high) {
        boolean grown = false;
        for (StoreUse store : met) {
          grown |= store.extendTo(StoreUse.Reach.OWN_BLOCK);
        }
        if (grown) {
          throw new Backend.StartAgain();
        }
        return true;
      }
    }
    return false;
  }
}
