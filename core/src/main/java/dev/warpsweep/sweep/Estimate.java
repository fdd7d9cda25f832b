package dev.warpsweep.sweep;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** What {@code --dry-run} prints. The rates are round figures for one core of a laptop. */
public final class Estimate {
  private static final double REPLAY_COST_PER_S = 4e6;
  private static final double COMPILE_S = 1;

  private Estimate() {}

  public static List<String> of(Plan plan) {
    List<String> lines = new ArrayList<>();
    lines.add(
        String.format(
            Locale.ROOT,
            "%,d rows on %,d configurations",
            plan.rows(),
            plan.configurations().all().size()));
    if (!plan.traces().isEmpty()) {
      double requests = sum(plan.traces(), trace -> (double) trace.summary().requests());
      double seconds =
          sum(plan.traces(), trace -> (double) Schedule.cost(trace.summary())) / REPLAY_COST_PER_S;
      lines.add(
          String.format(
              Locale.ROOT,
              "%,d traces, %,.0f warp requests to replay: about %s on one core",
              plan.traces().size(),
              requests,
              Progress.duration(seconds)));
    }
    if (!plan.compilations().isEmpty()) {
      int count = plan.compilations().size();
      double seconds =
          sum(plan.compilations(), each -> (double) Schedule.guessedCost(each.variant()))
              / REPLAY_COST_PER_S;
      lines.add(
          String.format(
              Locale.ROOT,
              "%,d traces to capture unless cached: about %s to compile and %s to replay on one core, more if the kernels have long loops",
              count,
              Progress.duration(count * COMPILE_S),
              Progress.duration(seconds)));
    }
    lines.addAll(plan.damaged().values());
    return lines;
  }

  private static <T> double sum(List<Plan.Use<T>> uses, ToDoubleFunction<T> ofOneReplay) {
    return uses.stream()
        .mapToDouble(use -> ofOneReplay.applyAsDouble(use.subject()) * use.configurations().size())
        .sum();
  }
}
