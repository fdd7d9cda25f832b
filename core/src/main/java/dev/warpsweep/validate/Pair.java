package dev.warpsweep.validate;

import dev.warpsweep.model.Counter;
import dev.warpsweep.results.Figure;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.Run;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A prediction and its measurement, both by the column names of a measured table. */
record Pair(
    String workload,
    String problem,
    String name,
    boolean wholeRun,
    Map<String, Double> predicted,
    Map<String, Double> measured) {
  /** What a profiler gives in place of some of the columns of results. */
  static final List<String> PARTS =
      List.of(
          "global_atom_requests",
          "global_atom_sectors",
          "global_red_requests",
          "global_red_sectors",
          "limit_blocks",
          "limit_registers",
          "limit_shared",
          "limit_warps");

  /** Counts add up over the launches; the figures of their shape are the longest one's. */
  static Pair of(Run run, boolean wholeRun, Map<String, Double> measured) {
    Map<String, Double> predicted = new HashMap<>();
    for (Figure figure : Figure.values()) {
      boolean adds = figure == Figure.TIME_NS || figure == Figure.WARP_INSTRUCTIONS;
      predicted.put(figure.column(), adds ? run.total(figure) : run.longest().get(figure));
    }
    for (Counter counter : Counter.values()) {
      if (run.longest().known(counter) != null) {
        predicted.put(counter.column(), (double) run.total(counter));
      }
    }
    predicted.put("shared_wavefronts_by_address", (double) run.total(Counter.SHARED_WAVEFRONTS));
    String name =
        run.subject().variant() + (wholeRun ? "" : " launch " + run.launches().get(0).launch());
    Pair pair =
        new Pair(
            run.subject().workload(), run.subject().problem(), name, wholeRun, predicted, measured);
    for (String unit : List.of("requests", "sectors")) {
      pair.derive(
          "global_atomic_" + unit, pair.measured("global_atom_" + unit, "global_red_" + unit));
    }
    pair.derive(
        "blocks_per_sm",
        PARTS.stream()
            .filter(part -> part.startsWith("limit_"))
            .mapToDouble(pair::measured)
            .min()
            .orElseThrow());
    return pair;
  }

  /** One launch of a program. If it has no result, it is added to {@code unmatched}. */
  static Optional<Pair> ofLaunch(
      ResultRow row, Map<String, Double> measured, List<String> unmatched) {
    if (!row.ok()) {
      unmatched.add("launch " + row.launch() + ", " + row.status());
      return Optional.empty();
    }
    return Optional.of(of(new Run(List.of(row)), false, measured));
  }

  private void derive(String column, double value) {
    if (!Double.isNaN(value)) {
      measured.putIfAbsent(column, value);
    }
  }

  /** NaN if one of the columns was not measured. */
  double measured(String... columns) {
    return Stream.of(columns)
        .mapToDouble(column -> measured.getOrDefault(column, Double.NaN))
        .sum();
  }

  double predicted(String... columns) {
    return Stream.of(columns)
        .mapToDouble(column -> predicted.getOrDefault(column, Double.NaN))
        .sum();
  }
}
