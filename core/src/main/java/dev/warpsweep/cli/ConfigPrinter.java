package dev.warpsweep.cli;

import dev.warpsweep.TextTable;
import dev.warpsweep.results.Ranking;
import dev.warpsweep.results.Results;
import dev.warpsweep.results.Subject;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Prints each GPU's best variant of a Triton kernel as a line for {@code @triton.autotune}. */
final class ConfigPrinter {
  private static final int MOST_LABELS = 6;

  private ConfigPrinter() {}

  static void print(Results results, Function<Subject, Optional<String>> configs, PrintWriter out) {
    Map<String, Map<String, List<String>>> jobs = new LinkedHashMap<>();
    for (Ranking ranking : Ranking.of(results)) {
      for (Ranking.Place best : ranking.winners().stream().limit(1).toList()) {
        Subject subject = best.run().subject();
        String job = (subject.workload() + " " + subject.problem()).strip();
        configs
            .apply(subject)
            .ifPresent(
                config ->
                    jobs.computeIfAbsent(job, key -> new LinkedHashMap<>())
                        .computeIfAbsent(config, key -> new ArrayList<>())
                        .add(ranking.hardwareLabel()));
      }
    }
    jobs.forEach(
        (job, gpusByConfig) -> {
          out.println(TextTable.plain("The best configurations of " + job));
          gpusByConfig.forEach(
              (config, gpus) -> out.println(TextTable.plain("  " + config + ",  # " + list(gpus))));
          out.println();
        });
  }

  private static String list(List<String> labels) {
    int more = labels.size() - MOST_LABELS;
    return more > 0
        ? String.join(", ", labels.subList(0, MOST_LABELS)) + " and " + more + " more"
        : String.join(", ", labels);
  }
}
