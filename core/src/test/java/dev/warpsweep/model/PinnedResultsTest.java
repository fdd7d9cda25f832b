package dev.warpsweep.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.arch.Architectures;
import dev.warpsweep.trace.Trace;
import dev.warpsweep.trace.store.StoredTrace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Holds the results of the traces in {@code traces/h100} to those pinned for the model's version.
 * They show that a prediction moved, not whether it is right. docs/extending.md says how to pin.
 */
class PinnedResultsTest {
  private static final Path TRACES = Path.of("../traces/h100");
  private static final Path PINS = Path.of("src/test/resources/dev/warpsweep/model/pinned.csv");
  private static final List<String> GPUS = List.of("t4", "rtx-4090", "h100");
  private static final String VERSION = "model_version";

  @Test
  void resultsChangeOnlyWithTheModelsVersion() throws IOException {
    Table now = replayAll();
    Table pinned = Table.read(PINS);
    List<String> changes = now.changesFrom(pinned);
    String pin = System.getProperty("warpsweep.pin", "");
    if (!pin.equals("unreleased") && pinned.version().equals(Replay.MODEL_VERSION)) {
      assertThat(changes)
          .as("results changed: raise Replay.MODEL_VERSION and pin again; see docs/extending.md")
          .isEmpty();
    }
    if (pin.isEmpty()) {
      assertThat(now.lines())
          .as("the pins are out of date: pin again with -Dwarpsweep.pin=true")
          .isEqualTo(pinned.lines());
    } else {
      Files.write(PINS, now.lines());
      changes.forEach(System.out::println);
    }
  }

  private static Table replayAll() throws IOException {
    Map<String, Map<String, String>> rows = new TreeMap<>();
    try (Stream<Path> files = Files.walk(TRACES)) {
      for (Path manifest : files.filter(file -> file.endsWith("manifest.json")).toList()) {
        Trace trace = StoredTrace.open(manifest.getParent());
        String name = TRACES.relativize(manifest.getParent()).toString();
        for (String gpu : GPUS) {
          List<LaunchResult> results =
              Replay.run(trace, Architectures.load(gpu), ReplayOptions.DEFAULT);
          for (int launch = 0; launch < results.size(); launch++) {
            rows.put(
                name + " " + gpu + " " + launch, cells((LaunchResult.Ran) results.get(launch)));
          }
        }
      }
    }
    return new Table(rows);
  }

  private static Map<String, String> cells(LaunchResult.Ran ran) {
    Map<String, Object> cells = new LinkedHashMap<>();
    cells.put(VERSION, Replay.MODEL_VERSION);
    cells.put("time_ns", ran.timeNs());
    cells.put("cycles", ran.cycles());
    cells.put("transfer_ns", ran.transferNs());
    cells.put("bottleneck", ran.bottleneck().label());
    cells.put("blocks_per_sm", ran.occupancy().blocksPerSm());
    cells.put("shared_carveout_bytes", ran.occupancy().carveoutBytes());
    cells.put("achieved_occupancy_pct", Math.round(100 * ran.achievedOccupancyPct()) / 100.0);
    cells.put("warp_instructions", ran.warpInstructions());
    cells.put("flops", ran.flops());
    for (Counter counter : Counter.values()) {
      cells.put(counter.column(), ran.total().get(counter));
    }
    Map<String, String> texts = new LinkedHashMap<>();
    cells.forEach((column, value) -> texts.put(column, value.toString()));
    return texts;
  }

  /** For each trace, GPU and launch, its cells by column. No cell holds a comma. */
  private record Table(Map<String, Map<String, String>> rows) {
    static Table read(Path file) throws IOException {
      List<String> lines = Files.readAllLines(file);
      String[] columns = lines.get(0).split(",");
      Map<String, Map<String, String>> rows = new TreeMap<>();
      for (String line : lines.subList(1, lines.size())) {
        String[] cells = line.split(",");
        Map<String, String> row = new LinkedHashMap<>();
        for (int column = 1; column < columns.length; column++) {
          row.put(columns[column], cells[column]);
        }
        rows.put(cells[0], row);
      }
      return new Table(rows);
    }

    String version() {
      return firstRow().get(VERSION);
    }

    List<String> lines() {
      List<String> lines = new ArrayList<>();
      lines.add("replay," + String.join(",", firstRow().keySet()));
      rows.forEach((name, row) -> lines.add(name + "," + String.join(",", row.values())));
      return lines;
    }

    /** A new trace or counter changes no earlier result, so only cells that both have count. */
    List<String> changesFrom(Table old) {
      List<String> changes = new ArrayList<>();
      rows.forEach(
          (name, row) ->
              row.forEach(
                  (column, value) -> {
                    String was = old.rows.getOrDefault(name, Map.of()).getOrDefault(column, value);
                    if (!column.equals(VERSION) && !was.equals(value)) {
                      changes.add(name + ": " + column + " was " + was + ", is " + value);
                    }
                  }));
      return changes;
    }

    private Map<String, String> firstRow() {
      return rows.values().iterator().next();
    }
  }
}
