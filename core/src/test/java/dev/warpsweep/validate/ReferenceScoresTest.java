package dev.warpsweep.validate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.Needs;
import dev.warpsweep.cli.Invocation;
import dev.warpsweep.results.ResultFiles;
import dev.warpsweep.results.ResultRow;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Captures a quick part of the reference set, and scores it against what an H100 measured. */
class ReferenceScoresTest {
  private static final Path REFERENCE = Path.of("../traces/reference");

  /** One variant of each workload. Together they reach every memory space, and atomics. */
  private static final List<String> PART =
      List.of(
          "strided-read STRIDE=16 OFFSET=0",
          "strided-write STRIDE=2",
          "gather TABLE_KIB=128",
          "matmul-tiled TILE=32",
          "local-array LENGTH=16 SCATTER=1",
          "constant-table ENTRIES=256 DISTINCT=8",
          "resize-texture COLUMNS=1 BX=32",
          "histogram PRIVATE=1 BLOCK=1024");

  /** Just above today's mean errors. Lower a bound when the model gets better. */
  private static final Map<Score, Double> BOUNDS =
      Map.of(
          Score.TIME,
          4.9,
          Score.COUNTERS,
          0.0,
          Score.INSTRUCTIONS,
          0.1,
          Score.L1_HITS,
          0.8,
          Score.TEXTURE,
          0.1,
          Score.L2_TRAFFIC,
          1.7,
          Score.L2_HITS,
          1.7,
          Score.DRAM,
          2.6);

  @Test
  void predictionsStayCloseToTheHardware(@TempDir Path folder) throws IOException {
    Needs.cudaCompiler();
    List<ResultRow> rows = new ArrayList<>();
    for (String line : PART) {
      rows.addAll(sweep(List.of(line.split(" ")), folder));
    }
    Validation validation = new Validation(rows, false, REFERENCE.resolve("h100.csv"));

    assertThat(validation.text())
        .as("every variant ran and was measured")
        .containsPattern("all +" + PART.size() + " ");
    for (Score score : Score.values()) {
      assertThat(validation.meanError(score))
          .as("%s%n%s", score.heading, validation.text())
          .isLessThanOrEqualTo(BOUNDS.get(score));
    }
  }

  private static List<ResultRow> sweep(List<String> words, Path folder) throws IOException {
    Path out = folder.resolve(words.get(0));
    List<Object> command =
        new ArrayList<>(
            List.of(
                "sweep", REFERENCE.resolve("workloads/" + words.get(0) + ".yaml"), "--out", out));
    command.addAll(List.of("--arch", "h100", "--exact", "--caches", "flushed"));
    words.stream().skip(1).forEach(values -> command.addAll(List.of("--param", values)));
    Invocation.succeeding(command.toArray());
    return ResultFiles.read(out).rows();
  }
}
