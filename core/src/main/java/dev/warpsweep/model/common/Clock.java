package dev.warpsweep.model.common;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;

/** Turns hardware figures into ticks, the model's unit of time: 1/256 of an SM cycle. */
public record Clock(Architecture gpu, double cyclesPerNs) {
  public static final int SHIFT = 8;
  public static final int TICKS_PER_CYCLE = 1 << SHIFT;

  /** Later than any real time. It is also what one unanswered request adds to a scoreboard. */
  public static final long UNKNOWN = 1L << 50;

  public static Clock of(Architecture gpu, boolean usesTensorCores) {
    double mhz = gpu.real(Key.SM_CLOCK_MHZ);
    return new Clock(
        gpu, (usesTensorCores ? Math.min(mhz, gpu.real(Key.SM_TENSOR_CLOCK_MHZ)) : mhz) / 1000);
  }

  /**
   * {@code Math.max} without a branch. Which of two times is later is hard for the host to predict.
   */
  public static long later(long one, long other) {
    long lead = one - other;
    return one - (lead & (lead >> 63));
  }

  public static long cycles(double cycles) {
    return Math.round(cycles * TICKS_PER_CYCLE);
  }

  public long cycles(Key key) {
    return cycles(gpu.real(key));
  }

  public long ns(double ns) {
    return cycles(ns * cyclesPerNs);
  }

  public long ns(Key key) {
    return ns(gpu.real(key));
  }

  public long l2Cycles(double cycles) {
    return ns(cycles * 1000 / gpu.real(Key.L2_CLOCK_MHZ));
  }

  public double toNs(double ticks) {
    return ticks / TICKS_PER_CYCLE / cyclesPerNs;
  }
}
