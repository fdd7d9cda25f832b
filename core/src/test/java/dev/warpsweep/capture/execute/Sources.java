package dev.warpsweep.capture.execute;

import dev.warpsweep.Digests;
import dev.warpsweep.Needs;
import dev.warpsweep.capture.Compiled;
import dev.warpsweep.capture.program.Program;
import dev.warpsweep.compile.Toolchain;
import dev.warpsweep.io.files.Caches;
import dev.warpsweep.workload.Workload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Compiles the tests' kernels. A source's path follows from its text, so it compiles only once. */
final class Sources {
  static final List<String> TARGETS =
      List.of("sm_75", "sm_80", "sm_86", "sm_89", "sm_90", "sm_100", "sm_120");

  private static final Path RESOURCES = Path.of("src/test/resources/dev/warpsweep/capture/execute");

  private Sources() {}

  static String resource(String name) {
    try {
      return Files.readString(RESOURCES.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Path write(String name, String text) {
    Path file = Path.of("target/kernels", Digests.of(text), name).toAbsolutePath();
    try {
      Files.createDirectories(file.getParent());
      return Files.exists(file) ? file : Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Each variant of a workload, which is given without its {@code source}. */
  static List<Compiled> compile(Path source, String workload, String target) {
    Needs.cudaCompiler();
    Path file = write("work.yaml", "source: " + source + "\n" + workload);
    return Compiled.all(
        Workload.read(file).variants(Map.of()), target, new Toolchain(Caches.home()));
  }

  static Program program(Path source, String workload, String target) {
    return ((Compiled.Ready) compile(source, workload, target).get(0)).program();
  }

  /** The PTX of a CUDA source for the oldest target, which can be assembled for all the others. */
  static Path portable(Path source, String workload) {
    return write("k.ptx", program(source, workload, TARGETS.get(0)).module().binary().ptx());
  }
}
