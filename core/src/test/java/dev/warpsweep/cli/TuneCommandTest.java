package dev.warpsweep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.capture.Workloads;
import dev.warpsweep.io.files.Caches;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TuneCommandTest {
  @TempDir Path folder;

  /** Only the launch depends on the parameters, so one compilation serves them all. */
  private Path workload(String params, String more) {
    Workloads files = new Workloads(folder);
    files.write(
        "k.cu",
        "__global__ void k(float *p, int n, int step) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) p[i * step % n] = 1; }");
    return files.write(
        "k.yaml",
        """
        kernel: k
        source: k.cu
        defines: []
        params: {%s}
        grid: ceil_div(N, BLOCK)
        block: BLOCK
        args: [{name: p, type: float32, count: N}, {name: n, type: int32, value: N}, {name: step, type: int32, value: STEP}]
        %s
        """
            .formatted(params, more));
  }

  @AfterEach
  void useTheUsualCache() {
    System.clearProperty(Caches.PROPERTY);
  }

  private Invocation run(String command, Path workload, String out, String... options) {
    System.setProperty(Caches.PROPERTY, folder.resolve(out + "-cache").toString());
    Invocation run =
        Invocation.of(
            Stream.concat(
                    Stream.of(command, workload, "--arch", "t4", "--out", folder.resolve(out)),
                    Stream.of(options))
                .toArray());
    assertThat(run.status()).as(run.err()).isZero();
    return run;
  }

  private List<String> csv(String out) throws IOException {
    return Files.readAllLines(folder.resolve(out + "/results.csv"));
  }

  @Test
  void itsRowsAreASweepsRowsForWhatItTriedWhateverTheThreads() throws IOException {
    Path workload =
        workload(
            "N: 8192, BLOCK: [32, 64, 128, 256, 512, 2048], STEP: [1, 3, 5, 7, 9]",
            "where: [BLOCK > 32 || STEP == 1]");
    Invocation run =
        run(
            "tune",
            workload,
            "one",
            "--set",
            "l2.ways=8,16",
            "--tries",
            "18",
            "--master",
            "local[1]");
    run("tune", workload, "four", "--set", "l2.ways=8,16", "--tries", "18", "--master", "local[4]");
    run("sweep", workload, "all", "--set", "l2.ways=8,16");

    assertThat(csv("one")).hasSize(1 + 18 * 2).isEqualTo(csv("four"));
    assertThat(csv("all")).containsSubsequence(csv("one"));
    assertThat(run.err()).contains("Tried 12 of 18. Best so far: BLOCK=");
    assertThat(run.out()).contains("k: tried 18 of 26 variants (69.2 %)");
    Invocation.succeeding("report", folder.resolve("one"));
    assertThat(folder.resolve("one/report.md")).content().contains("tried 18 of 26");
  }

  @Test
  void eachProblemOfASpaceTooLargeToExpandGetsItsOwnTries() {
    String odd =
        IntStream.range(0, 400).mapToObj(i -> "" + (2 * i + 1)).collect(Collectors.joining(", "));
    Path workload = workload("N: [1024, 4096], BLOCK: [" + odd + "], STEP: [" + odd + "]", "");
    assertThat(Invocation.refused("sweep", workload, "--arch", "t4", "--dry-run"))
        .contains("more than the limit");
    assertThat(run("tune", workload, "out", "--tries", "3").out())
        .containsPattern("k N=1024: tried 3 of about 1[56]\\d,\\d{3} variants")
        .contains("k N=4096: tried 3 of", "Wrote 6 rows");
  }

  @Test
  void itRefusesWhatLeavesNothingToTry() {
    Path workload = workload("N: 64, BLOCK: [32, 64], STEP: 1", "where: [BLOCK < 0]");
    assertThat(Invocation.refused("tune", workload, "--arch", "t4", "--out", folder.resolve("out")))
        .contains("keep no variant");
    assertThat(
            Invocation.refused(
                "tune", workload, "--arch", "t4", "--tries", "0", "--out", folder.resolve("out")))
        .contains("--tries: found 0");
  }
}
