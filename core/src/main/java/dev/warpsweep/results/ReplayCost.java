package dev.warpsweep.results;

import dev.warpsweep.model.Counter;
import dev.warpsweep.trace.store.TraceSummary;

/** How long a replay takes to compute, counted in warp requests. */
public final class ReplayCost {
  /** Setting up the SMs and caches for a launch takes about as long as this many requests. */
  private static final double LAUNCH_REQUESTS = 100_000;

  private static final double INSTRUCTIONS_PER_REQUEST = 8;

  private ReplayCost() {}

  public static double of(int launches, double requests, double warpInstructions) {
    return launches * LAUNCH_REQUESTS + requests + warpInstructions / INSTRUCTIONS_PER_REQUEST;
  }

  public static double of(TraceSummary trace) {
    return of(
        trace.launches().size(), (double) trace.requests(), (double) trace.warpInstructions());
  }

  /**
   * Of doing a run again. Its count of requests is what was replayed; its instructions are scaled
   * up.
   */
  public static double of(Run run) {
    return of(
        run.launches().size(),
        (double) run.total(Counter.REQUESTS),
        run.launches().stream()
            .mapToDouble(
                row -> row.get(Figure.SAMPLED_FRACTION) * row.get(Figure.WARP_INSTRUCTIONS))
            .sum());
  }
}
