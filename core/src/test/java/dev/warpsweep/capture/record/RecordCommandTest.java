package dev.warpsweep.capture.record;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.Needs;
import dev.warpsweep.cli.Invocation;
import dev.warpsweep.cli.Main;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.Manifest;
import dev.warpsweep.trace.store.StoredTrace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command, with a stored recording of {@code traces/program/pagerank.cu} as its program. */
class RecordCommandTest {
  private static final String PAGERANK =
      "src/test/resources/dev/warpsweep/capture/record/pagerank.frames";

  @TempDir Path folder;

  @BeforeAll
  static void needsTools() {
    Needs.cudaCompiler();
    Needs.that(
        RecordedCommand.class.getResource("librecorder.so") != null,
        "needs the recorder to be built");
  }

  private List<String> java(Class<?> main, Object... arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + folder.resolve("tmp"),
                "-cp",
                System.getProperty("java.class.path"),
                main.getName()));
    Stream.of(arguments).map(Object::toString).forEach(command::add);
    return command;
  }

  /** Each play is a child of the command, as under a script. */
  private Process record(int plays, int messages, int status) throws IOException {
    Files.createDirectory(folder.resolve("tmp"));
    List<String> command =
        java(
            Main.class,
            "record",
            "--out",
            folder.resolve("trace"),
            "--name",
            "rank",
            "--param",
            "N=8",
            "--",
            "sh",
            "-c",
            "\"$@\"; ".repeat(plays - 1) + "exec \"$@\"",
            "sh");
    command.addAll(java(StoredRecording.class, "play", PAGERANK, messages, status));
    return new ProcessBuilder(command)
        .redirectOutput(folder.resolve("out").toFile())
        .redirectError(folder.resolve("err").toFile())
        .start();
  }

  private Manifest manifest() throws IOException {
    assertThat(folder.resolve("tmp")).isEmptyDirectory();
    assertThat(folder.resolve("err"))
        .content()
        .contains("warpsweep: wrote")
        .doesNotContain("Exception");
    return StoredTrace.open(folder.resolve("trace")).manifest();
  }

  @Test
  void allOfACommandsProcessesAreRecordedAndItsOutputIsItsOwn() throws Exception {
    assertThat(record(2, Integer.MAX_VALUE, 0).waitFor()).isZero();
    assertThat(folder.resolve("out")).hasContent("played\nplayed\n");
    Manifest manifest = manifest();
    assertThat(manifest.workload() + " " + manifest.variant()).isEqualTo("rank N=8");
    Manifest shipped = StoredTrace.open(Path.of("../traces/program/pagerank")).manifest();
    assertThat(manifest.launches())
        .hasSize(42)
        .startsWith(shipped.launches().toArray(Launch[]::new));
    assertThat(manifest.buffers()).hasSize(10).startsWith(shipped.buffers().toArray(Buffer[]::new));
  }

  @Test
  void aCrashInALaunchLeavesThoseBeforeItAndItsStatusPassesThrough() throws Exception {
    assertThat(record(1, 7, 139).waitFor()).isEqualTo(139);
    assertThat(manifest().launches()).extracting(Launch::kernel).containsExactly("count_links");
    assertThat(manifest().notes().get(0)).startsWith("The program ended with status 139");
  }

  @Test
  void aSignalEndsTheProgramAndLeavesTheLaunchesSoFar() throws Exception {
    Process warpsweep = record(1, 9, -1);
    try {
      while (warpsweep.isAlive() && Files.size(folder.resolve("out")) == 0) {
        Thread.sleep(10);
      }
      List<ProcessHandle> program = warpsweep.descendants().toList();
      warpsweep.destroy();
      assertThat(warpsweep.waitFor()).isEqualTo(128 + 15);
      assertThat(program).isNotEmpty().noneMatch(ProcessHandle::isAlive);
    } finally {
      warpsweep.destroyForcibly();
    }
    assertThat(manifest().launches()).hasSize(2);
    assertThat(manifest().notes().get(0)).startsWith("The program was interrupted");
  }

  @Test
  void withNothingToRecordItSaysWhyAndWritesNothing() {
    Path out = folder.resolve("trace");
    assertThat(Invocation.refused("record", "--out", out, "--", "true"))
        .contains("launched no kernel");
    assertThat(Invocation.of("record", "--out", out, "--", "sh", "-c", "exit 7").status())
        .isEqualTo(7);
    assertThat(Invocation.refused("record", "--out", out, "--", folder.resolve("absent")))
        .contains("cannot run");
    assertThat(Invocation.refused("record", "--out", out, "--param", "A=1;B", "--", "true"))
        .contains("TILE=32");
    assertThat(folder).isEmptyDirectory();
  }
}
