package dev.warpsweep.capture.instrument;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpsweep.Needs;
import dev.warpsweep.capture.Capture;
import dev.warpsweep.capture.Compiled;
import dev.warpsweep.capture.FeatureKernels;
import dev.warpsweep.capture.RequestDigest;
import dev.warpsweep.capture.Sampling;
import dev.warpsweep.capture.execute.ExecutingBackend;
import dev.warpsweep.capture.instrument.lower.LogRecorder;
import dev.warpsweep.capture.instrument.lower.Lowering;
import dev.warpsweep.capture.instrument.lower.NotLowerable;
import dev.warpsweep.capture.program.Loader;
import dev.warpsweep.capture.program.Program;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.MemoryTrace;
import dev.warpsweep.trace.Trace;
import dev.warpsweep.trace.store.StoredTrace;
import dev.warpsweep.workload.KernelCall;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Lowers logs that an H200 wrote, and holds the outcome against the executor's trace. */
class LoweringTest {
  private static final Map<String, String> OBSTACLES =
      Map.of(
          "divides", "slow path",
          "takes_a_ticket", "depends on when its warps run",
          "sleeps", "sleeps",
          "names_its_barrier", "chooses a barrier",
          "matches", "groups of lanes",
          "polls", "polls",
          "adds_floats_in_shared", "compare-and-swap");

  @TempDir static Path folder;
  private static Map<String, Compiled.Ready> compiled = Map.of();
  private static Map<String, List<int[]>> logs = Map.of();

  @BeforeAll
  static void compile() throws IOException {
    Needs.cudaCompiler();
    compiled =
        StoredLogs.compile(
            Stream.of(StoredLogs.ORDINARY, StoredLogs.RANDOM, OBSTACLES.keySet())
                .flatMap(Collection::stream)
                .toList(),
            folder);
    Needs.that(
        ready("spills").binary().compiler().equals(FeatureKernels.COMPILER),
        "the logs are of " + FeatureKernels.COMPILER);
    logs = StoredLogs.read();
  }

  static List<String> ordinary() {
    return StoredLogs.ORDINARY;
  }

  @ParameterizedTest
  @MethodSource("ordinary")
  void anOrdinaryKernelIsLoweredToTheExecutorsTrace(String kernel) {
    assertLoweredAsExecuted(kernel);
  }

  @Test
  void aRandomKernelIsLoweredExactlyOrNotAtAll() {
    int lowered = 0;
    for (String kernel : StoredLogs.RANDOM) {
      try {
        assertLoweredAsExecuted(kernel);
        lowered++;
      } catch (NotLowerable inexact) {
        assertThat(inexact).message().isNotBlank();
      }
    }
    assertThat(lowered).isGreaterThanOrEqualTo(StoredLogs.RANDOM.size() / 2);
  }

  @Test
  void whatALogCannotTellIsLeftToTheExecutorBeforeTheRun() {
    OBSTACLES.forEach(
        (kernel, reason) ->
            assertThatThrownBy(() -> lowering(ready(kernel).program()))
                .as(kernel)
                .isInstanceOf(NotLowerable.class)
                .hasMessageContaining(reason));
  }

  @Test
  void aLogThatLacksItsLastAccessIsNotLowered() {
    int stridedRecordWords = 5;
    List<int[]> cut =
        log("unrolled").stream()
            .map(words -> Arrays.copyOf(words, words.length - stridedRecordWords))
            .toList();
    assertThatThrownBy(() -> lower("unrolled", cut))
        .isInstanceOf(NotLowerable.class)
        .hasMessageContaining("did not log");
  }

  @Test
  void aPathWithBlocksToSpareIsNotLowered() {
    List<int[]> twice =
        log("two_arms").stream()
            .map(words -> IntStream.concat(Arrays.stream(words), Arrays.stream(words)).toArray())
            .toList();
    assertThatThrownBy(() -> lower("two_arms", twice))
        .isInstanceOf(NotLowerable.class)
        .hasMessageContaining("no way through the machine code");
  }

  private static void assertLoweredAsExecuted(String kernel) {
    List<Chunk> chunks = lower(kernel, log(kernel));
    Capture.run(ready(kernel), new ExecutingBackend(), Sampling.EXACT, folder.resolve(kernel));
    Trace executed = StoredTrace.open(folder.resolve(kernel));
    Trace lowered =
        new MemoryTrace(executed.manifest(), List.of(chunks.get(0).code()), List.of(chunks));
    assertThat(lowered.code(0)).as(kernel).isEqualTo(executed.code(0));
    assertThat(RequestDigest.of(lowered)).as(kernel).isEqualTo(RequestDigest.of(executed));
  }

  private static List<Chunk> lower(String name, List<int[]> warps) {
    Program program = ready(name).program();
    Kernel kernel = ptxOf(program);
    KernelCall call = program.variant().launches().get(0);
    LogDecoder decoder =
        new LogDecoder(
            new LaunchContext(
                kernel, call, Instrumenter.rewrite(List.of(kernel)).probes(), List.of()));
    List<Chunk> chunks = new ArrayList<>();
    LogRecorder recorder = new LogRecorder(lowering(program), call.warpsPerBlock(), chunks::add);
    for (int warp = 0; warp < warps.size(); warp++) {
      if (warp % call.warpsPerBlock() == 0) {
        recorder.beginBlock(warp / call.warpsPerBlock());
      }
      int[] words = warps.get(warp);
      recorder.addWarp(log -> decoder.decode(words, 0, words.length, log));
    }
    recorder.finish();
    return chunks;
  }

  private static Lowering lowering(Program program) {
    return new Lowering(ptxOf(program), program.kernels().get(0), new Loader(program)::addressOf);
  }

  private static Kernel ptxOf(Program program) {
    return Kernel.of(program.module().binary().module(), program.kernels().get(0).entry().name());
  }

  private static Compiled.Ready ready(String kernel) {
    return Objects.requireNonNull(compiled.get(kernel));
  }

  private static List<int[]> log(String kernel) {
    return Objects.requireNonNull(logs.get(kernel));
  }
}
