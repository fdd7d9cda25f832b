package dev.warpsweep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.capture.Workloads;
import dev.warpsweep.io.files.Caches;
import dev.warpsweep.io.files.LocalStore;
import dev.warpsweep.io.files.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InterruptTest {
  @TempDir Path folder;

  private List<String> unfinishedFiles() throws IOException {
    return Stream.concat(
            new LocalStore().list(folder + "/tmp").stream(),
            new LocalStore().list(folder + "/cache/traces").stream())
        .map(Store.Item::name)
        .filter(name -> name.matches("warpsweep-.*|\\.partial-.*"))
        .toList();
  }

  @Test
  void aCommandThatIsEndedBySignalLeavesNoTemporaryFolder() throws Exception {
    Workloads files = new Workloads(folder);
    files.write(
        "k.cu",
        "__global__ void k(int *p) { int at = threadIdx.x; for (int i = 0; i < 9999; i++) at = p[at] + i & 1023; p[at] = 0; }");
    files.write(
        "k.yaml",
        "kernel: k\nsource: k.cu\ngrid: 9999\nblock: 1024\nargs: [{name: p, type: int32, count: 1024, fill: random}]");
    Files.createDirectory(folder.resolve("tmp"));
    Process sweep =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + folder.resolve("tmp"),
                "-D" + Caches.PROPERTY + "=" + folder.resolve("cache"),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "sweep",
                folder + "/k.yaml",
                "--arch",
                "h100",
                "--exact",
                "--on",
                "cpu",
                "--out",
                folder + "/out")
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    try {
      while (sweep.isAlive()
          && unfinishedFiles().stream().noneMatch(name -> name.startsWith(".partial-"))) {
        Thread.sleep(10);
      }
      sweep.destroy();
      assertThat(sweep.waitFor()).as(Files.readString(folder.resolve("log"))).isEqualTo(128 + 15);
    } finally {
      sweep.destroyForcibly();
    }
    assertThat(unfinishedFiles()).isEmpty();
    assertThat(folder.resolve("log")).content().doesNotContain("Exception");
  }
}
