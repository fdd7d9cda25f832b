package dev.warpsweep;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.warpsweep.capture.Doctor;
import dev.warpsweep.compile.Tool;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/**
 * The programs that a test needs. Where one is missing the test is skipped, except under {@code
 * -Dwarpsweep.ci=true}, where it fails: CI must not pass on tests that never ran.
 */
public final class Needs {
  private Needs() {}

  public static void cudaCompiler() {
    that(Doctor.canCompile(), "needs the CUDA toolkit and a C++ compiler");
  }

  public static void triton() {
    that(Triton.WORKS && Tool.NVDISASM.find().isPresent(), "needs Triton and nvdisasm");
  }

  /** Examined once, since that starts Python. */
  private static final class Triton {
    static final boolean WORKS = Doctor.triton().remedy().isEmpty();
  }

  public static void chromium() {
    that(
        Stream.of(System.getenv("PATH").split(":"))
            .anyMatch(bin -> Files.isExecutable(Path.of(bin, "chromium"))),
        "needs chromium");
  }

  public static void that(boolean met, String need) {
    if (Boolean.getBoolean("warpsweep.ci")) {
      assertTrue(met, need);
    }
    assumeTrue(met, need);
  }
}
