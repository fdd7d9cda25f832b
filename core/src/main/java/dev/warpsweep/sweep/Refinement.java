package dev.warpsweep.sweep;

import dev.warpsweep.model.ReplayOptions;
import dev.warpsweep.results.Ranking;
import dev.warpsweep.results.ReplayCost;
import dev.warpsweep.results.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Chooses the runs to replay again with more effort, because their doubt leaves open which variant
 * is best. The choice follows from the rows alone.
 */
final class Refinement {
  /** Each round has this many times the effort of the last. */
  private static final int EFFORT_FACTOR = 4;

  private static final int MOST_EFFORT = 64;

  // All rounds together may cost a share of the first pass, and at least so many requests.
  private static final double BUDGET_SHARE = 0.25;
  private static final double LEAST_BUDGET = 30e6;

  private final List<String> labels;
  private double effort = ReplayOptions.QUICK;
  private double budget;

  /** {@code labels} names the configurations. */
  Refinement(List<String> labels, List<Run> runs) {
    this.labels = labels;
    double firstPass =
        runs.stream()
            .filter(Run::ok)
            .mapToDouble(run -> ReplayCost.of(run, ReplayOptions.QUICK))
            .sum();
    budget = Math.max(LEAST_BUDGET, BUDGET_SHARE * firstPass);
  }

  /** That of the latest round. */
  double effort() {
    return effort;
  }

  /** The runs of the next round, from the rankings with most at stake. Empty at the end. */
  List<Run> next(List<Run> runs) {
    effort *= EFFORT_FACTOR;
    List<Run> chosen = new ArrayList<>();
    for (Ranking ranking : effort > MOST_EFFORT ? List.<Ranking>of() : unsettled(runs)) {
      List<Run> open =
          Stream.concat(Stream.of(ranking.places().get(0)), ranking.rivals().stream())
              .map(Ranking.Place::run)
              // More effort cannot lift the doubt that a sampled trace leaves.
              .filter(run -> run.errorPct() > 0 && !run.sampled())
              .toList();
      // The best is of little use without its nearest rival.
      for (int from = 0, to = Math.min(2, open.size()); from < open.size(); from = to++) {
        double cost =
            open.subList(from, to).stream().mapToDouble(run -> ReplayCost.of(run, effort)).sum();
        if (cost > budget) {
          break;
        }
        budget -= cost;
        chosen.addAll(open.subList(from, to));
      }
    }
    return chosen;
  }

  /** The rankings whose best has a rival, first those where one might beat it by most. */
  List<Ranking> unsettled(List<Run> runs) {
    return Ranking.of(labels, runs).stream()
        .filter(ranking -> !ranking.rivals().isEmpty())
        .sorted(
            Comparator.comparingDouble(ranking -> -ranking.mostLeadPct(ranking.rivals().get(0))))
        .toList();
  }
}
