package dev.warpsweep.capture.execute.state;

import dev.warpsweep.capture.execute.memory.AddressRange;
import dev.warpsweep.capture.execute.memory.GlobalBuffer;
import dev.warpsweep.capture.execute.memory.LocalMemory;
import dev.warpsweep.capture.execute.memory.SharedMemory;
import java.util.BitSet;

/**
 * Watches whether it is safe to skip waits.
 *
 * <p>A wait at an mbarrier, a named barrier or a cluster's barrier changes no address unless a
 * value that steers is handed over through it. So execution starts on the guess that none is: each
 * wait succeeds at once, every warp runs from start to end alone, and the replay does the waiting.
 * An access that such a wait may have ordered ends the guess, and the kernel is executed again with
 * its waits held.
 */
public final class SkippedWaits {
  // Buffers, by their place in the manifest.
  private final BitSet readAfterWait = new BitSet();
  private final BitSet written = new BitSet();

  private boolean steeredAfterWait;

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
  public void read(WarpState warp, AddressRange range, boolean atomic) {
    if (!warp.hasSkippedWait) {
      return;
    }
    steeredAfterWait = true;
    if (range instanceof GlobalBuffer buffer && !atomic) {
      readAfterWait.set(buffer.placement().index());
      endIf(written.get(buffer.placement().index()));
    } else if (range instanceof SharedMemory) {
      // Atomics may come in any order, unless a plain store has to come between them.
      warp.block.atomicAfterWaitAt = warp.barriersPassed;
      endIf(
          !atomic
              || warp.launch.clusters.size() > 1
              || warp.block.plainStoreAt == warp.barriersPassed);
    }
  }

  /** A warp stores a value, which may be known to steer. */
  public void wrote(WarpState warp, AddressRange range, boolean steers, boolean atomic) {
    if (range instanceof GlobalBuffer buffer) {
      written.set(buffer.placement().index());
      endIf(readAfterWait.get(buffer.placement().index()));
    }
    if (steers && !atomic && !(range instanceof LocalMemory)) {
      endIf(warp.hasSkippedWait);
      if (range instanceof SharedMemory) {
        warp.block.plainStoreAt = warp.barriersPassed;
        endIf(warp.block.atomicAfterWaitAt == warp.barriersPassed);
      }
    }
  }

  private static void endIf(boolean matters) {
    if (matters) {
      throw new WaitsMatter();
    }
  }
}
