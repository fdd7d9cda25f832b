package dev.warpsweep.capture.execute.operation;

import dev.warpsweep.capture.execute.memory.AddressRange;
import dev.warpsweep.capture.execute.memory.GlobalBuffer;
import dev.warpsweep.capture.execute.memory.StoreUse;
import dev.warpsweep.capture.execute.memory.Writers;
import dev.warpsweep.capture.execute.state.LaunchState;
import dev.warpsweep.capture.execute.state.WarpState;
import org.jspecify.annotations.Nullable;

/** One instruction's dealings with {@link Writers}. It remembers the last, which mostly repeat. */
@SuppressWarnings("ReferenceEquality")
final class WriterWatch {
  private @Nullable Writers written;
  private Writers.@Nullable Writer writer;
  private @Nullable LaunchState wroteBufferIn;

  // The span that has passed a check, and against what.
  private @Nullable Writers checked;
  private long checkedVersion;
  private long checkedLow;
  private long checkedHigh;

  boolean hasWrittenBuffer(LaunchState launch) {
    return wroteBufferIn == launch;
  }

  void read(WarpState warp, AddressRange range, long low, long high) {
    Writers writers = range.writers;
    if (writers.isEmpty()) {
      return;
    }
    boolean current = writers == checked && writers.version() == checkedVersion;
    if (range instanceof GlobalBuffer) {
      writers.check(low, high, warp.block.visibility);
    } else if (!current || low < checkedLow || high > checkedHigh) {
      checkedLow = current ? Math.min(low, checkedLow) : low;
      checkedHigh = current ? Math.max(high, checkedHigh) : high;
      writers.check(checkedLow, checkedHigh, warp.launch.onChip);
      checked = writers;
      checkedVersion = writers.version();
    }
  }

  void wrote(WarpState warp, AddressRange range, StoreUse store, long low, long high) {
    boolean global = range instanceof GlobalBuffer;
    Writers.Visibility by = global ? warp.block.visibility : warp.launch.onChip;
    if (writer == null || written != range.writers) {
      written = range.writers;
      writer = written.writer(store, by);
    }
    if (global) {
      wroteBufferIn = warp.launch;
    }
    // A warp that polls this memory must look again, and so find that the store steers.
    if (writer.wrote(low, high, by)) {
      warp.launch.memoryVersion++;
    }
  }
}
