package dev.warpsweep.capture.instrument.lower;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.capture.Compiled;
import dev.warpsweep.capture.FeatureKernels;
import dev.warpsweep.capture.Workloads;
import dev.warpsweep.capture.cpu.CpuBackend;
import dev.warpsweep.capture.instrument.LoweredRecording;
import dev.warpsweep.capture.program.BlockRange;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PredicatedArmsTest {
  @Test
  void leavingThemOutOfThePathChangesNoRouteOrRequest(@TempDir Path folder) {
    Compiled.Ready ready =
        new Workloads(folder)
            .ready(
                """
                __global__ void k(float* data) {
                  float x = data[threadIdx.x], sum = 0;
                  for (int trip = 1; trip < 20 * x; trip++) {
                    sum += sinf(9 * x * trip);
                    if (sum > 1) data[32 * trip + threadIdx.x] = sum;
                  }
                }
                """,
                """
                kernel: k
                grid: 1
                block: 32
                args: [{name: data, type: float32, count: 1024, fill: random}]
                """);
    Lowering lowering =
        Lowering.of(FeatureKernels.ptx(ready).kernels().get(0), ready.binary().code().listing());
    assertThat(lowering.predicatedArms.stream()).anyMatch(lowering.witnesses::shows);
    List<String> leftOut = run(ready, lowering);

    lowering.predicatedArms.clear();

    assertThat(leftOut).hasSizeGreaterThan(10).isEqualTo(run(ready, lowering));
  }

  private static List<String> run(Compiled.Ready ready, Lowering lowering) {
    List<String> done = new ArrayList<>();
    LoweredRecording.Sink sink =
        chunk ->
            () -> {
              done.add(Steps.of(chunk).toString());
              chunk.visit(
                  0,
                  0,
                  (site, pattern, base) -> done.add(site + " " + pattern.mask() + " " + base));
            };
    new CpuBackend()
        .load(FeatureKernels.ptx(ready))
        .run(0, new LoweredRecording(lowering, 1, List.of(new BlockRange(0, 1)), sink));
    return done;
  }
}
