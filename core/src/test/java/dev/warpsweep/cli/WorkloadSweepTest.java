package dev.warpsweep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.capture.Workloads;
import dev.warpsweep.results.BufferUse;
import dev.warpsweep.results.Ranking;
import dev.warpsweep.results.ResultFiles;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.Run;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Workloads from their source to their ranking. */
class WorkloadSweepTest {
  @TempDir Path folder;

  private Path write(String source, String workload) {
    Workloads files = new Workloads(folder);
    files.write("k.cu", source);
    return files.write("k.yaml", "kernel: k\nsource: k.cu\n" + workload);
  }

  private List<Ranking> sweep(String source, String workload, String arch) {
    return sweep(write(source, workload), arch);
  }

  private List<Ranking> sweep(Path input, String arch) {
    Path out = folder.resolve("results");
    Invocation run = Invocation.of("sweep", input, "--arch", arch, "--out", out);
    assertThat(out).as(run.err()).isNotEmptyDirectory();
    return Ranking.of(ResultFiles.read(out));
  }

  private static List<String> flags(Ranking ranking) {
    return ranking.places().stream().map(place -> place.name() + ": " + place.flag()).toList();
  }

  @Test
  void aKernelWhoseBodyAGpuLacksIsNotComparableThere() {
    String source =
        """
        __global__ void k(int* data) {
        #if __CUDA_ARCH__ >= 800
          data[threadIdx.x] = 1;
        #elif READS
          (void)*(volatile int*)data;
        #endif
        }
        """;
    String workload =
        "params: {READS: [0, 1]}\ngrid: 1\nblock: 32\nargs: [{name: data, type: int32, count: 32}]";
    List<Ranking> rankings = sweep(source, workload, "t4,h100");
    assertThat(rankings.get(0).failed())
        .map(Run::status)
        .singleElement()
        .asString()
        .startsWith("not comparable: it does nothing on this GPU");
    assertThat(flags(rankings.get(0)))
        .containsExactly("READS=1: writes nothing in k here, though it does on h100");
    assertThat(rankings.get(1).winners()).hasSize(2);
  }

  @Test
  void onlyDeviceBuffersMustFitInTheGpu() {
    List<Ranking> rankings =
        sweep(
            "__global__ void k(char* data) { *data = 1; }",
            """
            params: {WHERE: [device, mapped]}
            grid: 1
            block: 1
            args: [{name: data, type: int8, count: 17 << 30, memory: WHERE}]
            """,
            "t4,rtx-3090");
    assertThat(rankings.get(0).failed())
        .map(Run::status)
        .containsExactly(
            "its buffers of 17.00 GiB do not fit in the 16 GiB of this GPU (dram.size_gib)");
    assertThat(flags(rankings.get(0))).containsExactly("WHERE=mapped: ");
    assertThat(rankings.get(1).failed()).isEmpty();
  }

  @Test
  void aReductionMustReadAllItsInputButNotItsUnusedFields() {
    String source =
        """
        __global__ void k(const float* in, float* total, int items, int fields) {
          float sum = 0;
          for (int i = 0; i < items * fields; i++)
            sum += in[(i / fields * 64 + threadIdx.x) * 4 + i % fields];
          atomicAdd(total, sum);
        }
        """;
    String workload =
        """
        params: {ITEMS: [1, 16], FIELDS: [3, 4]}
        where: ITEMS + FIELDS != 4
        grid: 1
        block: 64
        args:
          - {name: in, type: float32, count: 4096}
          - {name: total, type: float32, count: 1}
          - {type: int32, value: ITEMS}
          - {type: int32, value: FIELDS}
        """;
    assertThat(flags(sweep(source, workload, "t4").get(0)))
        .containsExactlyInAnyOrder(
            "ITEMS=16;FIELDS=3: ",
            "ITEMS=16;FIELDS=4: ",
            "ITEMS=1;FIELDS=4: reads 1,024 bytes of in, where ITEMS=16;FIELDS=4 reads 16,384");
  }

  @Test
  void aSampleOfLikeBlocksShowsAFifthOfTheWorkMissing() {
    Path file =
        write(
            "__global__ void k(int* out) { out[(blockIdx.x ^ 1) * 1024 + threadIdx.x] = 1; }",
            """
            params: {PLANES: [16, 20]}
            grid: PLANES * 2000
            block: 1024
            args: [{name: out, type: int32, count: 20 * 2000 * 1024}]
            """);
    Path traces = folder.resolve("traces");
    Invocation.succeeding(
        "capture", file, "--arch", "t4", "--on", "cpu", "--budget", 100_000, "--out", traces);
    List<Ranking> rankings = sweep(traces, "t4");
    assertThat(rankings.get(0).places()).allMatch(place -> place.run().sampled());
    assertThat(flags(rankings.get(0)))
        .containsExactly(
            "PLANES=20: ",
            "PLANES=16: writes 131,072,000 bytes of out, where PLANES=20 writes 163,840,000");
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
