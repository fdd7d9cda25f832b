package dev.warpsweep.capture.execute.state;

import dev.warpsweep.capture.execute.affine.IndexBox;
import dev.warpsweep.capture.execute.memory.AddressRange;
import dev.warpsweep.capture.execute.memory.GlobalBuffer;
import dev.warpsweep.capture.execute.memory.LocalMemory;
import dev.warpsweep.capture.execute.memory.SharedMemory;
import dev.warpsweep.capture.execute.memory.StoreUse;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;

/**
 * Watches whether it is safe to skip waits.
 *
 * <p>A wait at an mbarrier, a named barrier or a cluster's barrier changes no address unless a
 * value that steers is handed over through it. So execution starts on the guess that none is: each
 * wait succeeds at once, every warp runs from start to end alone, and the replay does the waiting.
 * A load and a store that such a wait may have ordered end the guess, whichever runs first here,
 * and the kernel is executed again with its waits held.
 */
public final class SkippedWaits {
  // Buffers, by their place in the manifest.
  private final BitSet readAfterWait = new BitSet();
  private final BitSet written = new BitSet();

  // Shared memory, which all blocks use alike.
  private final Span loadedAfterWait = new Span();
  private final Span updatedAfterWait = new Span();
  private final Map<StoreUse, Span> stored = new HashMap<>();

  private boolean steeredAfterWait;

  /** Where some accesses lie, and after how few and how many {@code __syncthreads()} they came. */
  private static final class Span {
    long low = Long.MAX_VALUE;
    long high = Long.MIN_VALUE;
    long earliest = Long.MAX_VALUE;
    long latest = Long.MIN_VALUE;
    boolean atomic;

    void add(long from, long to, long barriers) {
      low = Math.min(low, from);
      high = Math.max(high, to);
      earliest = Math.min(earliest, barriers);
      latest = Math.max(latest, barriers);
    }

    boolean mayMissStores(Span stores) {
      return low < stores.high && high > stores.low && stores.latest >= earliest;
    }
  }

  /** The guess was wrong. */
  public static final class WaitsMatter extends RuntimeException {
    private static final long serialVersionUID = 1;

    WaitsMatter() {
      super(null, null, false, false);
    }
  }

  /** Whether a fault may be due to a value that was read too early. */
  public boolean mayHaveMisled() {
    return steeredAfterWait;
  }

  /** A warp reads a tensor map. If that comes too early, the map is no map, which is a fault. */
  public void readMap(WarpState warp) {
    steeredAfterWait |= warp.hasSkippedWait;
  }

  /** A warp reads a value that steers. */
  public void read(WarpState warp, AddressRange range, long low, long high, boolean atomic) {
    if (!warp.hasSkippedWait) {
      return;
    }
    steeredAfterWait = true;
    if (range instanceof GlobalBuffer buffer && !atomic) {
      readAfterWait.set(buffer.placement().index());
      endIf(written.get(buffer.placement().index()));
    } else if (range instanceof SharedMemory) {
      (atomic ? updatedAfterWait : loadedAfterWait).add(low, high, warp.barriersPassed);
      stored.values().forEach(this::check);
    }
  }

  /** A warp stores to its own block's memory or to global memory. */
  public void wrote(
      WarpState warp, AddressRange range, StoreUse store, long low, long high, boolean atomic) {
    if (range instanceof GlobalBuffer buffer) {
      written.set(buffer.placement().index());
      endIf(readAfterWait.get(buffer.placement().index()));
    } else if (range instanceof SharedMemory) {
      // The trips that a loop jumps over may pass more barriers.
      boolean repeats = (warp.launch.box.open() & IndexBox.TRIPS) != 0;
      note(store, low, high, repeats ? Long.MAX_VALUE : warp.barriersPassed, atomic);
    }
    // The wait may have been for those who read the old value.
    endIf(
        warp.hasSkippedWait
            && store.reach() != StoreUse.Reach.NOWHERE
            && !atomic
            && !(range instanceof LocalMemory));
  }

  /** A warp stores to another block's shared memory, which no {@code __syncthreads()} orders. */
  public void wroteElsewhere(StoreUse store, long low, long high) {
    note(store, low, high, Long.MAX_VALUE, false);
  }

  private void note(StoreUse store, long low, long high, long barriers, boolean atomic) {
    Span span = stored.computeIfAbsent(store, unused -> new Span());
    span.add(low, high, barriers);
    span.atomic = atomic && span.latest != Long.MAX_VALUE;
    check(span);
  }

  /** Atomics may come in any order among themselves. */
  private void check(Span stores) {
    endIf(
        loadedAfterWait.mayMissStores(stores)
            || (!stores.atomic && updatedAfterWait.mayMissStores(stores)));
  }

  private static void endIf(boolean matters) {
    if (matters) {
      throw new WaitsMatter();
    }
  }
}
