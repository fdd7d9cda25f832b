package dev.warpsweep.validate;

import dev.warpsweep.BadInputException;
import dev.warpsweep.results.Run;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A table with a row for each variant or launch, under the column names of {@code results.csv}. */
final class MeasuredTable {
  private MeasuredTable() {}

  static List<Pair> match(
      CsvFile table, List<Run> runs, boolean warmCaches, List<String> unmatched) {
    if (!table.header().contains("workload") || runs.isEmpty()) {
      throw new BadInputException(
          table.file()
              + ": a table of launches needs the results of one recorded program, and such a program needs a column 'launch'");
    }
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
      pairs.add(Pair.of(run, true, measured(table, row, warmCaches)));
    }
    return pairs;
  }

  /** A recorded program's table has a row for each launch. */
  static List<Pair> matchLaunches(
      CsvFile table, Run program, boolean warmCaches, List<String> unmatched) {
    Set<Integer> seen = new HashSet<>();
    List<Pair> pairs = new ArrayList<>();
    for (CsvFile.Row row : table.rows()) {
      int launch = row.number("launch").orElse(-1.0).intValue();
      if (launch < 0 || launch >= program.launches().size() || !seen.add(launch)) {
        throw new BadInputException(
            "%s: found launch '%s', expected each of 0 to %d at most once"
                .formatted(row.location(), row.text("launch"), program.launches().size() - 1));
      }
      Pair.ofLaunch(program.launches().get(launch), measured(table, row, warmCaches), unmatched)
          .ifPresent(pairs::add);
    }
    return pairs;
  }

  private static Map<String, Double> measured(CsvFile table, CsvFile.Row row, boolean warmCaches) {
    Map<String, Double> measured = new HashMap<>();
    for (String column : Score.COLUMNS) {
      row.number(warmCaches && column.equals("time_ns") ? "warm_time_ns" : column)
          .ifPresent(value -> measured.put(column, value));
    }
    if (warmCaches && table.header().contains("warm_time_ns")) {
      // Such a table's counters are those of the cold launch.
      measured.keySet().removeIf(column -> column.matches("l2_.*|dram_.*"));
    }
    return measured;
  }
}
