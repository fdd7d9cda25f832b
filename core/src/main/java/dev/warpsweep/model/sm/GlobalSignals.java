package dev.warpsweep.model.sm;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Signalling writes to global memory. During an epoch an SM only reads the counts, and lists its
 * own writes and waits. They take effect between epochs, in an order that no thread's pace can
 * change.
 */
public final class GlobalSignals {
  /** One lane's write, and when L2 performs it. */
  record Write(long address, long time) {}

  final WriteCounts counts = new WriteCounts();
  private final List<Write> writes = new ArrayList<>();

  /** Called between epochs, while no SM runs. */
  public void exchange(Sm[] sms) {
    for (Sm sm : sms) {
      sm.waits.handOver(writes, counts);
      if (sm.async != null) {
        sm.async.link.deliver();
      }
    }
    writes.sort(Comparator.comparingLong(Write::time));
    for (Write write : writes) {
      counts.add(
          write.address, write.time, warp -> sms[warp.block.sm].waits.wake(warp, write.time));
    }
    writes.clear();
  }
}
