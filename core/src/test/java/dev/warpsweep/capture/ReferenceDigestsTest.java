package dev.warpsweep.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.Needs;
import dev.warpsweep.capture.execute.ExecutingBackend;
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

/** Holds the executor against digests of traces that were lowered from an H200's logs. */
class ReferenceDigestsTest {
  private static final Path REFERENCE = Path.of("../traces/reference");

  /** Checked unless {@code -Dwarpsweep.digests=all} asks for every digest. */
  private static final Set<String> QUICK =
      Set.of(
          "control kernel=copies_ahead",
          "control kernel=leaves_early",
          "parameters kernel=indexes_parameter",
          "steering default",
          "groups OP=4;TILE=32;UNEVEN=1",
          "resize-texture COLUMNS=1;BX=32",
          "probe-bank-strides BYTES=16;STRIDE=33",
          "spill REGISTERS=128");

  @TempDir Path folder;

  static Stream<Arguments> variants() throws IOException {
    Predicate<String> wanted =
        name -> "all".equals(System.getProperty("warpsweep.digests")) || QUICK.contains(name);
    return Stream.concat(
        read(FeatureKernels.FOLDER, FeatureKernels.FOLDER, wanted),
        read(REFERENCE, REFERENCE.resolve("workloads"), wanted));
  }

  @ParameterizedTest(name = "{0} {1}")
  @MethodSource("variants")
  void theExecutorRecordsTheRequestsThatTheGpuDid(Path workload, String variant, String digest) {
    Compiled.Ready compiled = FeatureKernels.compiled(workload, variant);
    Needs.that(
        compiled.binary().compiler().equals(FeatureKernels.COMPILER),
        "the digests are of " + FeatureKernels.COMPILER);

    Capture.run(compiled, new ExecutingBackend(), Sampling.EXACT, folder);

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
