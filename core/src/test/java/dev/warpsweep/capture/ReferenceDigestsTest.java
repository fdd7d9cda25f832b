package dev.warpsweep.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.Needs;
import dev.warpsweep.capture.cpu.CpuBackend;
import dev.warpsweep.capture.instrument.LoweredBackend;
import dev.warpsweep.trace.store.StoredTrace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the CPU back end against digests of traces that an H100 made. */
class ReferenceDigestsTest {
  private static final Path REFERENCE = Path.of("../traces/reference");

  /** Other versions make other code. */
  private static final String COMPILER = "CUDA 13.0.88";

  /** Checked unless {@code -Dwarpsweep.digests=all} asks for the whole reference set. */
  private static final Set<String> QUICK =
      Set.of(
          "probe-async-copy BYTES=16",
          "probe-atomics COUNTERS=32;SPACING=32",
          "resize-texture COLUMNS=1;BX=32",
          "probe-generic DIVERGE=1");

  @TempDir Path folder;

  static Stream<Arguments> variants() throws IOException {
    boolean all = "all".equals(System.getProperty("warpsweep.digests"));
    return Stream.concat(
        read(FeatureKernels.FOLDER, FeatureKernels.FOLDER, name -> true),
        read(REFERENCE, REFERENCE.resolve("workloads"), name -> all || QUICK.contains(name)));
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("variants")
  void theCpuRecordsTheRequestsThatTheGpuDid(Path workload, String variant, String digest) {
    Compiled.Ready compiled = FeatureKernels.compiled(workload, variant);
    Needs.that(compiled.binary().compiler().equals(COMPILER), "the digests are of " + COMPILER);

    Capture.run(compiled, new LoweredBackend(new CpuBackend()), Sampling.EXACT, folder);

    assertThat(RequestDigest.of(StoredTrace.open(folder))).isEqualTo(digest);
  }

  private static Stream<Arguments> read(Path digests, Path workloads, Predicate<String> wanted)
      throws IOException {
    return Files.readAllLines(digests.resolve("gpu-digests.txt")).stream()
        .map(line -> line.split(" "))
        .filter(words -> wanted.test(words[0] + " " + words[1]))
        .map(words -> Arguments.of(workloads.resolve(words[0] + ".yaml"), words[1], words[2]));
  }
}
