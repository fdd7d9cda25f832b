package dev.warpsweep.report;

import dev.warpsweep.TextTable;
import dev.warpsweep.model.CacheState;
import dev.warpsweep.results.BufferUse;
import dev.warpsweep.results.Hardware;
import dev.warpsweep.results.Ranking;
import dev.warpsweep.results.Results;
import dev.warpsweep.results.Run;
import dev.warpsweep.results.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What each swept configuration buys over its baseline.
 *
 * @param sensitive the variants whose time depends most on the hardware, most first
 * @param hint empty, or what to try because the hardware made no difference
 */
public record HardwareStudy(
    List<Configuration> configurations, List<Sensitivity> sensitive, String hint) {
  private static final int MOST_PRINTED = 16;
  private static final int MOST_SENSITIVE = 20;
  private static final int MOST_A_WORKLOAD = 2;

  /**
   * One configuration.
   *
   * @param speedup the geometric mean over workloads of that over their variants, so that a long
   *     sweep weighs no more than a short one; null if nothing ran on both
   * @param compared how many variants ran on both
   * @param lost how many ran on the baseline alone
   */
  public record Configuration(
      String hardware, String baseline, @Nullable Double speedup, int compared, int lost) {}

  /** A variant's highest and lowest speed-up, and where it has them. */
  public record Sensitivity(
      String workload,
      String variant,
      double highest,
      String highestOn,
      double lowest,
      String lowestOn) {
    private Sensitivity with(Sensitivity other) {
      Sensitivity high = other.highest > highest ? other : this;
      Sensitivity low = other.lowest < lowest ? other : this;
      return new Sensitivity(
          workload, variant, high.highest, high.highestOn, low.lowest, low.lowestOn);
    }
  }

  /** Null unless hardware keys were swept or a baseline was named. */
  static @Nullable HardwareStudy of(Results results) {
    List<Hardware> all = results.info().hardware();
    if (all.stream().allMatch(hardware -> results.baselineOf(hardware).equals(hardware))) {
      return null;
    }
    Map<String, Map<List<String>, Long>> times = new HashMap<>();
    for (Run run : Run.of(results.rows())) {
      if (run.ok()) {
        times
            .computeIfAbsent(run.hardwareLabel(), label -> new LinkedHashMap<>())
            .put(
                List.of(run.subject().workload(), run.subject().variant()),
                Math.max(1, run.timeNs()));
      }
    }
    List<Configuration> configurations = new ArrayList<>();
    Map<List<String>, Sensitivity> variants = new LinkedHashMap<>();
    for (Hardware hardware : all) {
      String label = hardware.label();
      String baseline = results.baselineOf(hardware).label();
      Map<List<String>, Long> before = times.getOrDefault(baseline, Map.of());
      Map<String, List<Double>> byWorkload = new LinkedHashMap<>();
      times
          .getOrDefault(label, Map.of())
          .forEach(
              (variant, timeNs) -> {
                Long baselineNs = before.get(variant);
                if (baselineNs != null) {
                  double speedup = Job.rounded(baselineNs / (double) timeNs);
                  byWorkload
                      .computeIfAbsent(variant.get(0), name -> new ArrayList<>())
                      .add(speedup);
                  variants.merge(
                      variant,
                      new Sensitivity(
                          variant.get(0), variant.get(1), speedup, label, speedup, label),
                      Sensitivity::with);
                }
              });
      int compared = byWorkload.values().stream().mapToInt(List::size).sum();
      Double mean =
          compared == 0
              ? null
              : Job.geometricMean(byWorkload.values().stream().map(Job::geometricMean).toList());
      configurations.add(
          new Configuration(label, baseline, mean, compared, before.size() - compared));
    }
    Map<String, Integer> listed = new HashMap<>();
    List<Sensitivity> sensitive =
        variants.values().stream()
            .filter(variant -> variant.highest > (1 + Ranking.TIE_PCT / 100) * variant.lowest)
            .sorted(Comparator.comparingDouble(variant -> variant.lowest / variant.highest))
            .filter(variant -> listed.merge(variant.workload, 1, Integer::sum) <= MOST_A_WORKLOAD)
            .limit(MOST_SENSITIVE)
            .toList();
    return new HardwareStudy(configurations, sensitive, sensitive.isEmpty() ? hint(results) : "");
  }

  /** The fastest configurations, for a terminal. */
  public String text() {
    TextTable table = new TextTable("configuration", "speed-up", "over");
    configurations.stream()
        .filter(each -> each.speedup != null)
        .sorted(Comparator.comparing(Configuration::speedup).reversed())
        .forEach(
            each ->
                table.add(
                    each.hardware,
                    String.format(Locale.ROOT, "%.3fx", each.speedup),
                    each.baseline));
    return "\nGeometric-mean speed-ups\n"
        + table.first(MOST_PRINTED)
        + (hint.isEmpty() ? "" : hint + "\n");
  }

  private static String hint(Results results) {
    long bytes =
        results.rows().stream()
            .mapToLong(row -> Stream.of(row.buffers()).mapToLong(BufferUse::bytes).sum())
            .max()
            .orElse(0);
    return "No variant's time moves by more than "
        + Words.number(Ranking.TIE_PCT)
        + " %. The buffers of the largest launch hold "
        + Words.bytes((double) bytes)
        + (results.info().caches() == CacheState.WARM
            ? "."
            : ", and caches start cold; --caches warm predicts a repeated launch.");
  }
}
