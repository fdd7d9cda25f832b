package dev.warpsweep.report;

import dev.warpsweep.results.Hardware;
import dev.warpsweep.results.Results;
import dev.warpsweep.results.Run;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What each swept configuration buys over its baseline.
 *
 * @param sensitive the variants whose time depends most on the hardware, most first
 */
public record HardwareStudy(List<Configuration> configurations, List<Sensitivity> sensitive) {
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
    return new HardwareStudy(
        configurations,
        variants.values().stream()
            .filter(variant -> variant.highest > variant.lowest)
            .sorted(Comparator.comparingDouble(variant -> variant.lowest / variant.highest))
            .filter(variant -> listed.merge(variant.workload, 1, Integer::sum) <= MOST_A_WORKLOAD)
            .limit(MOST_SENSITIVE)
            .toList());
  }
}
