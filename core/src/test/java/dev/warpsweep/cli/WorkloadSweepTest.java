package dev.warpsweep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.capture.Workloads;
import dev.warpsweep.results.BufferUse;
import dev.warpsweep.results.Ranking;
import dev.warpsweep.results.ResultFiles;
import dev.warpsweep.results.ResultRow;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Workloads from their source to their ranking. */
class WorkloadSweepTest {
  @TempDir Path folder;

  private List<Ranking> sweep(String source, String workload, String arch, Object... options) {
    Workloads files = new Workloads(folder);
    files.write("k.cu", source);
    Path file = files.write("k.yaml", "kernel: k\nsource: k.cu\n" + workload);
    Path out = folder.resolve("results");
    Stream<Object> words = Stream.of("sweep", file, "--arch", arch, "--out", out);
    Invocation.of(Stream.concat(words, Stream.of(options)).toArray());
    return Ranking.of(ResultFiles.read(out));
  }

  @Test
  void aKernelFollowsPointersThatALoopsIndexChooses() {
    List<ResultRow> rows =
        sweep(
                "__global__ void k(int** all, int which) { all[which][threadIdx.x] = 1; }",
                """
                grid: 1
                block: 32
                buffers:
                  - {name: a, type: int32, count: 32}
                  - {name: b, type: int32, count: 32}
                  - {name: all, points_to: [a, b]}
                launches: [{repeat: 3, index: step, args: [all, {type: int32, value: step % 2}]}]
                """,
                "t4")
            .get(0)
            .places()
            .get(0)
            .run()
            .launches();
    assertThat(rows)
        .flatMap(
            row ->
                Stream.of(row.buffers())
                    .filter(use -> use.writtenBytes() == 128)
                    .map(BufferUse::name)
                    .toList())
        .containsExactly("a", "b", "a");
  }
}
