package dev.warpsweep.validate;

import dev.warpsweep.BadInputException;
import dev.warpsweep.TextTable;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.Run;
import dev.warpsweep.results.Words;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Results held against measurements. Errors are averaged within each workload and then across them,
 * so that a long sweep weighs no more than a short one.
 */
public final class Validation {
  private static final int WORST_SHOWN = 5;

  private final String hardware;
  private final boolean failed;
  private final boolean isProgram;
  private final List<Pair> pairs;
  private final List<String> unmatched = new ArrayList<>();
  private final Map<String, List<Pair>> byWorkload;

  /** {@code rows} must all be for one GPU: the one that was measured. */
  public Validation(List<ResultRow> rows, boolean warmCaches, Path measurements)
      throws IOException {
    List<String> labels = rows.stream().map(ResultRow::hardwareLabel).distinct().toList();
    if (labels.size() != 1) {
      throw new BadInputException(
          "the results are for "
              + labels.size()
              + " configurations, such as "
              + labels.get(0)
              + "; say with --arch or --where which was measured");
    }
    hardware = labels.get(0);
    List<Run> all = Run.of(rows);
    List<Run> runs = all.stream().filter(Run::ok).toList();
    // With --where, a program may have lost some of its launches, and their order with them.
    isProgram =
        all.size() == 1
            && all.get(0).subject().isRecorded()
            && rows.get(rows.size() - 1).launch() == rows.size() - 1;
    if (runs.isEmpty() && !isProgram) {
      throw new BadInputException("no variant has a result on " + hardware);
    }
    CsvFile table = CsvFile.read(measurements);
    boolean byLaunch = isProgram && table.header().contains("launch");
    if (table.isNsight()) {
      pairs =
          isProgram
              ? NsightTable.matchInOrder(table, all.get(0), unmatched)
              : NsightTable.match(table, runs, unmatched);
    } else {
      pairs =
          byLaunch
              ? MeasuredTable.matchLaunches(table, all.get(0), warmCaches, unmatched)
              : MeasuredTable.match(table, runs, warmCaches, unmatched);
    }
    if (pairs.isEmpty()) {
      throw new BadInputException(
          measurements
              + ": nothing in it has a result on "
              + hardware
              + (unmatched.isEmpty() ? "" : "; the first is " + unmatched.get(0)));
    } else if (pairs.stream().allMatch(pair -> pair.measured().isEmpty())) {
      throw new BadInputException(
          measurements
              + ": found no "
              + (warmCaches ? "warm_time_ns" : "time_ns")
              + " and no counter that results have");
    }
    failed =
        (isProgram && !unmatched.isEmpty())
            || all.stream()
                .filter(run -> !run.ok())
                .map(run -> run.subject().workload() + " " + run.subject().variant())
                .anyMatch(unmatched::contains);
    byWorkload =
        pairs.stream()
            .collect(
                Collectors.groupingBy(Pair::workload, LinkedHashMap::new, Collectors.toList()));
  }

  /** Whether a variant that ran on the GPU was swept and got no result. No mean shows that. */
  public boolean lacksResults() {
    return failed;
  }

  /** NaN if no time was measured. */
  public double timeErrorPct() {
    return meanError(Score.TIME);
  }

  double meanError(Score score) {
    return overall(own -> mean(own.stream().mapToDouble(score::of)));
  }

  public String text() {
    Map<String, ToDoubleFunction<List<Pair>>> figures = new LinkedHashMap<>();
    for (Score score : Score.values()) {
      figures.put(score.heading, own -> mean(own.stream().mapToDouble(score::of)));
    }
    figures.put("regret %", Validation::regretPct);
    figures.values().removeIf(figure -> Double.isNaN(overall(figure)));
    TextTable table =
        new TextTable(
            Stream.concat(
                    Stream.of("workload", isProgram ? "launches" : "variants"),
                    figures.keySet().stream())
                .toArray(String[]::new));
    byWorkload.forEach(
        (workload, own) ->
            table.add(
                cells(
                    workload,
                    own.size(),
                    figures.values().stream().mapToDouble(figure -> figure.applyAsDouble(own)))));
    table.add(cells("all", pairs.size(), figures.values().stream().mapToDouble(this::overall)));
    table.add(cells("worst", null, figures.values().stream().mapToDouble(this::worst)));
    String missing =
        unmatched.isEmpty()
            ? ""
            : "\n"
                + unmatched.size()
                + " measured, with no result to compare; the first is "
                + TextTable.plain(unmatched.get(0))
                + "\n";
    return "Mean errors on "
        + TextTable.plain(hardware)
        + "\n"
        + table
        + programTotal()
        + "\nLargest misses\n"
        + misses()
        + missing;
  }

  private String programTotal() {
    double predictedNs = pairs.stream().mapToDouble(pair -> pair.predicted("time_ns")).sum();
    double measuredNs = pairs.stream().mapToDouble(pair -> pair.measured("time_ns")).sum();
    return isProgram && measuredNs > 0
        ? String.format(
            Locale.ROOT,
            "\nThese launches take %s in all, against %s measured: %+.1f %%\n",
            Words.time(predictedNs),
            Words.time(measuredNs),
            100 * (predictedNs / measuredNs - 1))
        : "";
  }

  private TextTable misses() {
    TextTable table = new TextTable("workload", "variant", "figure", "predicted", "measured");
    Stream<Map.Entry<Pair, String>> times =
        pairs.stream()
            .filter(pair -> pair.measured("time_ns") >= 0)
            .sorted(Comparator.comparingDouble(Score.TIME::of).reversed())
            .map(pair -> Map.entry(pair, "time_ns"));
    Stream<Map.Entry<Pair, String>> counters =
        pairs.stream()
            .flatMap(
                pair -> Score.offCounters(pair).stream().map(column -> Map.entry(pair, column)));
    Stream.concat(times.limit(WORST_SHOWN), counters.limit(WORST_SHOWN))
        .forEach(
            miss -> {
              Pair pair = miss.getKey();
              String column = miss.getValue();
              table.add(
                  pair.workload(),
                  pair.name(),
                  column,
                  Math.round(pair.predicted(column)),
                  Math.round(pair.measured(column)));
            });
    return table;
  }

  private double overall(ToDoubleFunction<List<Pair>> figure) {
    return mean(byWorkload.values().stream().mapToDouble(figure));
  }

  private double worst(ToDoubleFunction<List<Pair>> figure) {
    return byWorkload.values().stream()
        .mapToDouble(figure)
        .filter(value -> !Double.isNaN(value))
        .max()
        .orElse(Double.NaN);
  }

  /** How much slower on the GPU the variant predicted fastest is than the fastest. */
  private static double regretPct(List<Pair> workload) {
    Collection<List<Pair>> problems =
        workload.stream()
            .filter(pair -> pair.measured("time_ns") > 0 && pair.wholeRun())
            .collect(Collectors.groupingBy(Pair::problem))
            .values();
    return mean(
        problems.stream()
            .mapToDouble(
                rivals -> {
                  Pair picked =
                      Collections.min(
                          rivals,
                          Comparator.<Pair>comparingDouble(pair -> pair.predicted("time_ns"))
                              .thenComparingDouble(pair -> -pair.measured("time_ns")));
                  return 100
                      * (picked.measured("time_ns")
                              / rivals.stream()
                                  .mapToDouble(pair -> pair.measured("time_ns"))
                                  .min()
                                  .orElseThrow()
                          - 1);
                }));
  }

  private static double mean(DoubleStream values) {
    return values.filter(value -> !Double.isNaN(value)).average().orElse(Double.NaN);
  }

  private static @Nullable Object[] cells(
      String name, @Nullable Integer variants, DoubleStream values) {
    return Stream.concat(
            Stream.of(name, variants), values.mapToObj(value -> Double.isNaN(value) ? null : value))
        .toArray();
  }
}
