package dev.warpsweep.capture.execute;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.capture.program.KernelFault;
import dev.warpsweep.capture.program.Program;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Jumps over blocks and trips, and the slice, save work and change no trace. {@code
 * -Dwarpsweep.kernels=400 -Dwarpsweep.seed=1000} tries more random kernels, and others.
 */
class JumpsTest {
  private static final int KERNELS = Integer.getInteger("warpsweep.kernels", 30);
  private static final int FIRST_SEED = Integer.getInteger("warpsweep.seed", 0);
  private static final int KERNELS_IN_A_FILE = 60;

  @TestFactory
  Stream<DynamicTest> randomKernelsGiveTheTraceThatExecutingEverythingDoes() {
    int files = Math.max(3, KERNELS / KERNELS_IN_A_FILE);
    return IntStream.range(0, files)
        .boxed()
        .flatMap(
            file ->
                tests(
                    IntStream.range(KERNELS * file / files, KERNELS * (file + 1) / files)
                        .map(at -> FIRST_SEED + at)
                        .toArray(),
                    // Steps of five go round all seven targets, and start with three that differ.
                    Sources.TARGETS.get((4 + 5 * (file + 2 * FIRST_SEED)) % 7)));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          stream         | 2000      | 64     | 100
          grid_stride    | 6         | 64     | 40
          tiled_product  | 12, 12    | 16, 16 | 30
          stencil        | 24, 24, 24| 8, 4   | 100
          clamped        | 60, 60    | 16, 4  | 50
          rows_of_a_line | 4000      | 64     | 10
          windows        | 4         | 32     | 10
          swizzled       | 500       | 64     | 100
          ring           | 4         | 32     | 20
          """)
  void usualKernelsAreMostlyJumpedOver(String kernel, String grid, String block, int leastFactor) {
    String workload =
        """
        {kernel: %s, grid: [%s], block: [%s],
         args: [{name: data, type: float32, count: 1 << 26}, {name: n, type: int32, value: 190}]}
        """
            .formatted(kernel, grid, block);
    for (String target : new String[] {"sm_80", "sm_90", "sm_120"}) {
      Program program =
          Sources.program(
              Sources.write("k.cu", Sources.resource("regular.cu")),
              "launches: [" + workload + "]",
              target);
      Outcome jumping = Outcome.sliced(program, 0);
      Outcome stepping = new Outcome(program, Outcome.NO_JUMPS, false, null, 0);
      assertThat(stepping.executedInstructions()).isEqualTo(stepping.instructions());
      assertThat(jumping.blockHashes()).isEqualTo(stepping.blockHashes());
      assertThat(jumping.instructions() / jumping.executedInstructions())
          .as(target)
          .isGreaterThanOrEqualTo(leastFactor);
    }
  }

  private static Stream<DynamicTest> tests(int[] seeds, String target) {
    Path source =
        Sources.write(
            "k.cu",
            IntStream.of(seeds)
                .mapToObj(RandomIndexing::kernel)
                .collect(Collectors.joining("", RandomIndexing.PRELUDE, "")));
    String workload =
        """
        flags: [-w]
        buffers:
          - {name: data, type: int32, count: 1 << 34}
          - {name: table, type: int32, count: 64, fill: random}
          - {name: cells, type: int32, count: 16384}
        launches:
        """
            + IntStream.of(seeds).mapToObj(RandomIndexing::launch).collect(Collectors.joining());
    Program program = Sources.program(source, workload, target);
    return IntStream.range(0, seeds.length)
        .mapToObj(
            at ->
                DynamicTest.dynamicTest(
                    "k%d of %s for %s".formatted(seeds[at], source, target),
                    () ->
                        assertThat(traceOrFault(() -> Outcome.sliced(program, at)))
                            .isEqualTo(traceOrFault(() -> Outcome.inFull(program, at)))));
  }

  private static Object traceOrFault(Supplier<Outcome> execution) {
    try {
      return execution.get().blockHashes();
    } catch (KernelFault fault) {
      assertThat(fault).hasMessageContaining("out of bounds");
      return fault.getMessage();
    }
  }
}
