package dev.warpsweep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.capture.Workloads;
import dev.warpsweep.compile.Tool;
import dev.warpsweep.trace.store.TraceSummary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CaptureCommandTest {
  private static final String SOURCE =
      """
      __global__ void k(int* out) {
        static_assert(SHIFT < 2, "too far");
        out[threadIdx.x + SHIFT] = 1;
      }
      """;

  @TempDir Path folder;

  private Path workload(String shifts) {
    Workloads workloads = new Workloads(folder);
    workloads.write("k.cu", SOURCE);
    return workloads.write(
        "w.yaml",
        "kernel: k\nsource: k.cu\nparams: {SHIFT: "
            + shifts
            + "}\ngrid: 2\nblock: 32\nargs: [{name: out, type: int32, count: 32}]\n");
  }

  @Test
  void aVariantThatFailsLeavesItsReasonAndNoTraceAndTheOthersGoOn() throws IOException {
    Path out = folder.resolve("out");

    Invocation run =
        Invocation.of(
            "capture", workload("[0, 1, 2]"), "--on", "cpu", "--target", "sm_80", "--out", out);

    assertThat(run.status()).isZero();
    assertThat(run.out()).contains("Captured 1 of 3 variants");
    assertThat(run.err())
        .contains(
            "SHIFT=1: k.cu:3: thread (31,0,0) of block (0,0,0)",
            "SHIFT=2: does not compile",
            "too far");
    try (Stream<Path> traces = Files.list(out.resolve("w"))) {
      assertThat(traces).containsExactly(out.resolve("w/SHIFT-0"));
    }
    TraceSummary trace = TraceSummary.read(out.resolve("w/SHIFT-0"));
    assertThat(trace.requests()).isEqualTo(2);
    assertThat(trace.manifest().capture())
        .extracting("backend", "target")
        .containsExactly("cpu", "sm_80");
  }

  @Test
  void aWorkloadThatDoesNotCompileStopsNoOther() throws IOException {
    Path broken = Files.move(workload("[2]"), folder.resolve("broken.yaml"));

    Invocation run =
        Invocation.of(
            "capture", broken, workload("[0]"), "--on", "cpu", "--out", folder.resolve("out"));

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.err()).contains("broken SHIFT=2: does not compile");
    assertThat(run.out()).contains("Captured 1 of 2 variants");
  }

  @Test
  void aWorkloadThatGetsNoTraceIsBadInputAndTheUsersFilesStay() throws IOException {
    Path workload = workload("[0]");
    Path notes = new Workloads(folder).write("out/w/SHIFT-0/notes.txt", "mine");

    assertThat(
            Invocation.refused("capture", workload, "--on", "cpu", "--out", folder.resolve("out")))
        .contains("something other than a trace");
    assertThat(Invocation.refused("calibrate", "--out", workload))
        .contains("calibrate did not write it");
    assertThat(Invocation.refused("capture", workload, "--target", "h100", "--out", folder))
        .contains("expected one like sm_90");

    assertThat(notes).hasContent("mine");
    assertThat(Files.readString(workload)).startsWith("kernel: k");
  }

  @Test
  void theDoctorGivesARemedyForWhatIsMissingAndOnlyForThat() {
    List<String> lines = Invocation.succeeding("doctor").lines().toList();

    assertThat(lines.stream().filter(line -> line.startsWith("missing")).count())
        .isEqualTo(lines.stream().filter(line -> line.contains("get it:")).count());
    assertThat(lines)
        .anyMatch(
            line ->
                line.matches((Tool.PTXAS.find().isPresent() ? "ok" : "missing") + " +ptxas .*"));
  }

  @Test
  void oldCodeIsNeverRankedAgainstNew() throws IOException {
    Path workload = workload("[0, 1]");
    Files.writeString(workload, Files.readString(workload).replace("count: 32", "count: 33"));
    Path out = folder.resolve("out");
    Invocation.succeeding("capture", workload, "--on", "cpu", "--out", out);
    Files.writeString(folder.resolve("k.cu"), SOURCE.replace("= 1", "= 2"));
    Invocation.succeeding("capture", workload, "--on", "cpu", "--param", "SHIFT=0", "--out", out);
    assertThat(Invocation.refused("sweep", out, "--arch", "h100", "--dry-run"))
        .contains("different versions of k.cu");

    Files.writeString(folder.resolve("k.cu"), SOURCE.replace("SHIFT < 2", "SHIFT == 0"));
    assertThat(Invocation.of("capture", workload, "--on", "cpu", "--out", out).err())
        .contains("set aside in " + out.resolve("w/.earlier-SHIFT-1"));
    assertThat(Invocation.succeeding("sweep", out, "--arch", "h100", "--dry-run"))
        .startsWith("1 rows");
  }
}
