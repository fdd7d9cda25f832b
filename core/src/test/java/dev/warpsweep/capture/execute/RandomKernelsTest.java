package dev.warpsweep.capture.execute;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.BadInputException;
import dev.warpsweep.capture.program.Program;
import dev.warpsweep.trace.Space;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * On every target, each thread of a random kernel touches the addresses that it does on the host,
 * in the same order. {@code -Dwarpsweep.kernels=400 -Dwarpsweep.seed=1000} tries more and others.
 */
class RandomKernelsTest {
  private static final int KERNELS = Integer.getInteger("warpsweep.kernels", 10);
  private static final int FIRST_SEED = Integer.getInteger("warpsweep.seed", 0);
  private static final int KERNELS_IN_A_FILE = 25;

  @TestFactory
  Stream<DynamicTest> threadsTouchWhatTheyDoOnTheHost() {
    return IntStream.iterate(0, done -> done < KERNELS, done -> done + KERNELS_IN_A_FILE)
        .mapToObj(
            done ->
                IntStream.range(done, Math.min(KERNELS, done + KERNELS_IN_A_FILE))
                    .map(at -> FIRST_SEED + at)
                    .toArray())
        .flatMap(RandomKernelsTest::testsUnlessCompilerCrashes);
  }

  /** Some random kernels crash nvcc. In a long run, their file is skipped and the others go on. */
  private static Stream<DynamicTest> testsUnlessCompilerCrashes(int[] seeds) {
    try {
      return tests(seeds);
    } catch (BadInputException refusal) {
      if (KERNELS <= KERNELS_IN_A_FILE || !refusal.getMessage().contains("Segmentation fault")) {
        throw refusal;
      }
      return Stream.of(
          DynamicTest.dynamicTest("from k" + seeds[0], () -> Assumptions.abort("nvcc crashed")));
    }
  }

  private static Stream<DynamicTest> tests(int[] seeds) {
    Path source = Sources.write("k.cu", RandomKernel.source(seeds));
    String workload =
        """
        flags: [--fmad=false, -w]
        grid: 2
        block: 48
        args:
          - {name: probe, type: uint8, count: 1 << 32}
          - {name: zero, type: uint32, value: 0}
        """
            + IntStream.of(seeds)
                .mapToObj(seed -> "{kernel: k" + seed + "}")
                .collect(Collectors.joining(", ", "launches: [", "]"));
    Path ptx = Sources.portable(source, workload);
    Map<Integer, Map<Long, List<Long>>> expected = onHost(source);
    // For Blackwell nvcc has another compiler to PTX, so one target starts from the source.
    return Sources.TARGETS.stream()
        .flatMap(
            target -> {
              Program program =
                  Sources.program(target.matches("sm_(75|120)") ? source : ptx, workload, target);
              return IntStream.range(0, seeds.length)
                  .mapToObj(
                      at ->
                          DynamicTest.dynamicTest(
                              "k%d of %s for %s".formatted(seeds[at], source, target),
                              () -> compare(program, at, expected.get(seeds[at]))));
            });
  }

  private static void compare(Program program, int launch, Map<Long, List<Long>> expected) {
    Outcome sliced = Outcome.sliced(program, launch);
    long base = program.buffers().get(0).base();
    Map<Long, List<Long>> shown = new TreeMap<>();
    for (Outcome.Touch touch : sliced.touches(site -> site.space() == Space.GLOBAL)) {
      if ((touch.address() - base) >> Integer.SIZE == 0) {
        shown
            .computeIfAbsent(touch.thread(), unused -> new ArrayList<>())
            .add(touch.address() - base);
      }
    }
    assertThat(shown.keySet()).isEqualTo(expected.keySet());
    shown.forEach(
        (thread, values) ->
            assertThat(values.toString())
                .as("thread %d", thread)
                .isEqualTo(expected.get(thread).toString()));
    assertThat(sliced.blockHashes()).isEqualTo(Outcome.inFull(program, launch).blockHashes());
  }

  /** The values that are shown, by kernel and thread. */
  private static Map<Integer, Map<Long, List<Long>>> onHost(Path source) {
    Path printed = source.resolveSibling("host.txt");
    String script =
        "g++ -x c++ -w -ffp-contract=off -fsanitize=undefined -fsanitize-undefined-trap-on-error"
            + " k.cu -o host && ./host > host.txt";
    try {
      Process host =
          new ProcessBuilder("sh", "-c", script)
              .directory(source.getParent().toFile())
              .redirectErrorStream(true)
              .start();
      String messages = host.inputReader().lines().collect(Collectors.joining("\n"));
      assertThat(host.onExit().join().exitValue()).as("%s: %s", source, messages).isZero();
      Map<Integer, Map<Long, List<Long>>> shown = new HashMap<>();
      for (String line : Files.readAllLines(printed)) {
        String[] words = line.split(" ");
        shown
            .computeIfAbsent(Integer.valueOf(words[0]), unused -> new HashMap<>())
            .computeIfAbsent(Long.valueOf(words[1]), unused -> new ArrayList<>())
            .add(Long.valueOf(words[2]));
      }
      return shown;
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
