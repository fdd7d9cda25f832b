package dev.warpsweep.capture.execute.state;

import com.carrotsearch.hppc.LongIntHashMap;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.WarpRecorder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Passes what a warp does on to its recorder. A trip of a polling loop is held back until it is
 * known to have changed something, so that a trace never says how often a warp polled.
 */
public final class WarpOutput {
  private final List<Runnable> held = new ArrayList<>();
  private @Nullable WarpRecorder recorder;
  private boolean holding;
  private long steps;

  /** Starts a warp; with null, one that is executed but not recorded. */
  public void start(@Nullable WarpRecorder into) {
    recorder = into;
    steps = 0;
  }

  /** The steps so far, with each loop counted trip by trip. */
  public long steps() {
    return steps;
  }

  public void step(int stretch, int lanes) {
    if (holding) {
      held.add(() -> step(stretch, lanes));
      return;
    }
    steps++;
    if (recorder != null) {
      recorder.step(stretch, lanes);
    }
  }

  public void request(LanePattern pattern, long base) {
    if (holding) {
      held.add(() -> request(pattern, base));
    } else if (recorder != null) {
      recorder.request(pattern, base);
    }
  }

  /** Counts a write that others may wait for, once it is sure to be in the trace. */
  public void signal(LongIntHashMap counts, long address) {
    if (holding) {
      held.add(() -> signal(counts, address));
    } else {
      counts.addTo(address, 1);
    }
  }

  /** The last {@code lastSteps} steps happen {@code times} more, each site moving by its stride. */
  public void repeat(long lastSteps, long times, long[] strides) {
    steps += lastSteps * times;
    if (recorder != null) {
      recorder.repeat(lastSteps, times, strides);
    }
  }

  public void hold() {
    holding = true;
  }

  /** Passes on what was held. */
  public void release() {
    holding = false;
    held.forEach(Runnable::run);
    held.clear();
  }

  public void discard() {
    holding = false;
    held.clear();
  }
}
