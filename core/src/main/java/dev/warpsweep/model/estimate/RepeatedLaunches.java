package dev.warpsweep.model.estimate;

import dev.warpsweep.trace.Trace;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Finds the launches of a program that need no replay, as they will go as an earlier one did. */
public final class RepeatedLaunches {
  /** The doubt about a launch that finds nearly, but not to the line, what an earlier one found. */
  public static final double ERROR_PCT = 1;

  private static final int LONGEST_PERIOD = 512;

  private RepeatedLaunches() {}

  /**
   * For each launch, itself or the earlier one that stands for it. A sequence of launches leaves L2
   * much the same each time, so from its third turn on it goes as in its second. Only whole turns
   * are left out, so that the launch after them finds L2 as it should.
   *
   * @param startAlike whether every launch starts from the same state, whatever came before
   */
  public static int[] standIns(Trace trace, boolean startAlike) {
    int[] kinds =
        IntStream.range(0, trace.manifest().launches().size()).map(trace::firstEqual).toArray();
    if (startAlike) {
      return kinds;
    }
    int[] standIns = IntStream.range(0, kinds.length).toArray();
    for (int launch = 0; launch < kinds.length; ) {
      int period = periodAt(kinds, launch);
      System.arraycopy(standIns, launch - period, standIns, launch, period);
      launch += Math.max(1, period);
    }
    return standIns;
  }

  /** The length of a sequence that has just run twice and now runs again; 0 if there is none. */
  private static int periodAt(int[] kinds, int launch) {
    int longest = Math.min(LONGEST_PERIOD, Math.min(launch / 2, kinds.length - launch));
    for (int period = 1; period <= longest; period++) {
      if (Arrays.equals(
          kinds, launch - 2 * period, launch, kinds, launch - period, launch + period)) {
        return period;
      }
    }
    return 0;
  }
}
