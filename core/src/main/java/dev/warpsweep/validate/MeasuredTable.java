package dev.warpsweep.validate;

import dev.warpsweep.BadInputException;
import dev.warpsweep.results.Run;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A table with a row for each variant, under the column names of {@code results.csv}. */
final class MeasuredTable {
  private MeasuredTable() {}

  static List<Pair> match(
      CsvFile table, List<Run> runs, boolean warmCaches, List<String> unmatched) {
    Map<String, Run> byName = new HashMap<>();
    runs.forEach(run -> byName.put(run.subject().workload() + " " + run.subject().variant(), run));
    Set<String> seen = new HashSet<>();
    List<Pair> pairs = new ArrayList<>();
    for (CsvFile.Row row : table.rows()) {
      String name = row.text("workload") + " " + row.text("variant");
      if (!row.text("arch").isEmpty()
          && !row.text("arch").equalsIgnoreCase(runs.get(0).launches().get(0).arch())) {
        continue;
      } else if (!seen.add(name)) {
        throw new BadInputException(row.location() + ": " + name + " is measured twice");
      }
      Run run = byName.get(name);
      if (run == null) {
        unmatched.add(name);
        continue;
      }
      Map<String, Double> measured = new HashMap<>();
      for (String column : Score.COLUMNS) {
        row.number(warmCaches && column.equals("time_ns") ? "warm_time_ns" : column)
            .ifPresent(value -> measured.put(column, value));
      }
      if (warmCaches && table.header().contains("warm_time_ns")) {
        // Such a table's counters are those of the cold launch.
        measured.keySet().removeIf(column -> column.matches("l2_.*|dram_.*"));
      }
      pairs.add(Pair.of(run, true, measured));
    }
    return pairs;
  }
}
