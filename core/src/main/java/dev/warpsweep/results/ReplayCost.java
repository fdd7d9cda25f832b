package dev.warpsweep.results;

import dev.warpsweep.model.Counter;
import dev.warpsweep.model.estimate.Estimator;
import dev.warpsweep.trace.store.TraceSummary;

/** How long a replay takes to compute, counted in warp requests. */
public final class ReplayCost {
  /** Setting up the SMs and caches for a launch takes about as long as this many requests. */
  private static final double LAUNCH_REQUESTS = 100_000;

  private static final double INSTRUCTIONS_PER_REQUEST = 8;

  private ReplayCost() {}

  /** {@code effort} is as in {@link ReplayOptions}. */
  public static double of(int launches, double requests, double warpInstructions, double effort) {
    double each = (requests + warpInstructions / INSTRUCTIONS_PER_REQUEST) / launches;
    return launches * (LAUNCH_REQUESTS + Estimator.requestsFor(each, effort));
  }

  public static double of(TraceSummary trace, double effort) {
    return of(
        trace.launches().size(),
        (double) trace.requests(),
        (double) trace.warpInstructions(),
        effort);
  }

  /** Of doing a run again. Its figures are scaled up from what its trace holds. */
  public static double of(Run run, double effort) {
    double cost = 0;
    for (ResultRow row : run.launches()) {
      double held = row.get(Figure.SAMPLED_FRACTION);
      double requests =
          row.get(Figure.MEMORY_INSTRUCTIONS) + (double) row.get(Counter.GLOBAL_TAG_REQUESTS);
      cost += of(1, held * requests, held * row.get(Figure.WARP_INSTRUCTIONS), effort);
    }
    return cost;
  }
}
