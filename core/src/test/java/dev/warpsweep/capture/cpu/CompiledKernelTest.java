package dev.warpsweep.capture.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.warpsweep.capture.FeatureKernels;
import dev.warpsweep.capture.instrument.PtxProgram;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What nvcc makes of CUDA's libraries computes what plain Java does. */
class CompiledKernelTest {
  private static final Path FOLDER = Path.of("src/test/resources/dev/warpsweep/capture/cpu");

  private static Runs run(String workload, String kernel) {
    PtxProgram program =
        FeatureKernels.ptx(
            FeatureKernels.compiled(FOLDER.resolve(workload + ".yaml"), "kernel=" + kernel));
    Runs runs = Runs.inFull(program);
    assertThat(Runs.sliced(program).log).isEqualTo(runs.log);
    return runs;
  }

  @Test
  void cubSortsAndScansABlock() {
    Runs runs = run("integers", "sort_and_scan");
    int[] expected = runs.ints(0, 256);
    Arrays.sort(expected);
    Arrays.parallelPrefix(expected, Integer::sum);
    assertThat(runs.out(256)).isEqualTo(expected);
  }

  @Test
  void cooperativeGroupsReduceOverLabelsAndSeveralWarps() {
    Runs runs = run("integers", "groups");
    int[] in = runs.ints(0, 128);
    IntUnaryOperator expected =
        t ->
            IntStream.range(0, 128)
                .map(
                    u ->
                        (u / 64 == t / 64 ? 1000 * in[u] : 0)
                            + (u / 32 == t / 32 && in[u] % 3 == in[t] % 3 ? 1 : 0))
                .sum();
    assertThat(runs.out(128)).isEqualTo(IntStream.range(0, 128).map(expected).toArray());
  }

  @Test
  void functionsTakeAndReturnStructsThroughPointersAndRecursion() {
    Runs runs = run("integers", "calls");
    int[] in = runs.ints(0, 128);
    int[] fibonacci = {0, 1, 1, 2, 3, 5, 8, 13};
    assertThat(runs.out(128))
        .isEqualTo(
            IntStream.range(0, 128)
                .map(t -> (t % 2 == 0 ? fibonacci[in[t] % 8] : -(in[t] % 8)) + 10 * (t % 5) + t - 3)
                .toArray());
  }

  @Test
  void aVirtualDestructorNeedsNoHeap() {
    assertThat(run("integers", "virtuals").out(6)).containsExactly(1, 0, 0, 0, 1, 0);
  }

  @Test
  void aFailedAssertQuotesItsCondition() {
    assertThatThrownBy(() -> run("integers", "asserts"))
        .hasMessageMatching(
            "kernels.cu:\\d+: thread \\(77,0,0\\) of block \\(0,0,0\\) fails the assertion 'threadIdx.x != 77'");
  }

  @Test
  void aParameterCanSayHowFarToUnrollInAFileWithOldHostCalls() {
    Runs runs = run("integers", "unrolled");
    assertThat(runs.out(1)).containsExactly(Arrays.stream(runs.ints(0, 128)).sum());
  }

  @Test
  void theMathLibraryIsAsExactAsItClaims() {
    Runs runs = run("integers", "library");
    int[] in = runs.ints(0, 128);
    ByteBuffer out = runs.bytes(1);
    for (int t = 0; t < 128; t++) {
      double x = in[t] * 0.25 + 0.5;
      double[] exact = {
        Math.exp(x), Math.log(x), Math.sin(x * 0x1p40), Math.pow(x, 2.5), Math.atan(x), Math.cbrt(x)
      };
      for (double value : exact) {
        assertThat(out.getDouble()).isCloseTo(value, withinPercentage(1e-12));
        assertThat(out.getDouble()).isCloseTo(value, withinPercentage(1e-4));
      }
    }
  }

  @Test
  void bothKindsOfTensorInstructionMultiplyMatrices() {
    for (String kernel : List.of("by_mma", "by_wmma")) {
      Runs runs = run("integers", kernel);
      int[] in = runs.ints(0, 512);
      IntUnaryOperator product =
          i ->
              IntStream.range(0, 16)
                  .map(k -> in[i / 16 * 16 + k] * in[256 + k * 16 + i % 16])
                  .sum();
      assertThat(runs.out(256))
          .as(kernel)
          .isEqualTo(IntStream.range(0, 256).map(product).toArray());
    }
  }

  @Test
  void texturesFilterAndApplyTheirAddressModes() {
    // Each image is 4 x 2 texels that hold 0 to 7.
    assertThat(run("images", "fetch").floats(4, 10))
        .containsExactly(6, 7, 3.5f, 0.25f, 3.5f, 7, 0, 5410, 2, 0);
  }

  @Test
  void aSurfaceWritePastTheEdgeIsAFault() {
    assertThatThrownBy(() -> run("images", "overrun"))
        .hasMessageEndingWith("writes 4 bytes out of bounds, at texel (4,1,0) of 'surface'");
  }
}
