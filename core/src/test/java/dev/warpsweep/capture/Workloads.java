package dev.warpsweep.capture;

import dev.warpsweep.Needs;
import dev.warpsweep.compile.Toolchain;
import dev.warpsweep.workload.Variant;
import dev.warpsweep.workload.Workload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Workloads written into a test's own folder. */
public final class Workloads {
  private final Path folder;

  public Workloads(Path folder) {
    Needs.cudaCompiler();
    this.folder = folder;
  }

  public Path write(String name, String text) {
    try {
      Path file = folder.resolve(name);
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public List<Compiled> compile(String workload) {
    return compile(write("work.yaml", workload));
  }

  public List<Compiled> compile(Path workload) {
    List<Variant> variants = Workload.read(workload).variants(Map.of());
    return Compiled.all(variants, "sm_90", new Toolchain(folder.resolve("cache")));
  }

  /** The one variant of a workload over the source {@code k.cu}. */
  public Compiled.Ready ready(String source, String workload) {
    write("k.cu", source);
    return (Compiled.Ready) compile("source: k.cu\n" + workload).get(0);
  }
}
