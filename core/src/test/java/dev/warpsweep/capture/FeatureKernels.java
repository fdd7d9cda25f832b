package dev.warpsweep.capture;

import dev.warpsweep.Needs;
import dev.warpsweep.compile.Toolchain;
import dev.warpsweep.io.files.Caches;
import dev.warpsweep.workload.Axes;
import dev.warpsweep.workload.Variant;
import dev.warpsweep.workload.Workload;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The workloads over features.cu, which is compiled once for all tests. */
public final class FeatureKernels {
  public static final Path FOLDER = Path.of("src/test/resources/dev/warpsweep/capture/features");

  /** What stored logs and digests were made with. Other versions make other code. */
  public static final String COMPILER = "CUDA 13.0.88";

  private FeatureKernels() {}

  public static Compiled.Ready variant(String workload, String name) {
    return compiled(FOLDER.resolve(workload + ".yaml"), name);
  }

  public static Compiled.Ready compiled(Path workload, String name, String... params) {
    Needs.cudaCompiler();
    List<Variant> variants =
        Workload.read(List.of(workload), Axes.parse("params", List.of(params)))
            .get(0)
            .variants(Map.of())
            .stream()
            .filter(variant -> variant.name().equals(name))
            .toList();
    return (Compiled.Ready) Compiled.all(variants, "sm_90", new Toolchain(Caches.home())).get(0);
  }
}
