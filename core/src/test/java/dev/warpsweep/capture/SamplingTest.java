package dev.warpsweep.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Architectures;
import dev.warpsweep.capture.execute.ExecutingBackend;
import dev.warpsweep.model.LaunchResult;
import dev.warpsweep.model.Replay;
import dev.warpsweep.model.ReplayOptions;
import dev.warpsweep.trace.ChunkBuilder;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.trace.Instruction;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.SourceLine;
import dev.warpsweep.trace.Trace;
import dev.warpsweep.trace.WarpRecorder;
import dev.warpsweep.trace.store.StoredTrace;
import dev.warpsweep.trace.store.TraceSummary;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SamplingTest {
  private static final Path RAMP = Path.of("../traces/sampling/ramp.yaml");

  /** A GPU so small that a short launch has many waves and overflows its L2. */
  private static final Architecture SMALL =
      Architectures.load("h100")
          .with(
              Map.of(
                  "sm.count", "2", "sm.clusters", "1", "l2.size_mib", "0.125", "l2.slices", "2"));

  @TempDir Path folder;

  @Test
  void theRunsOfAPlanAreInOrderAndStandForEachBlockOnce() {
    List<Launch.Run> runs =
        SamplePlan.of(new Dim3(10, 100, 1), 25, 40, 1 << 20).withStrata(2).runs();

    assertThat(runs)
        .containsExactly(
            new Launch.Run(0, 0, 40, 40),
            new Launch.Run(217, 40, 30, 465, 1 << 20),
            new Launch.Run(682, 40, 30, 465, 1 << 20),
            new Launch.Run(970, 0, 30, 30));
  }

  @Test
  void theShortestSampleIsKeptOnlyIfItsScoutsFindTheGridEven() {
    SamplePlan plan = SamplePlan.of(new Dim3(1000, 1, 1), 50, 50, 0).within(0);
    Code code =
        new Code(
            List.of(
                List.of(
                    new Instruction(
                        "NOP",
                        1,
                        -1,
                        -1,
                        0,
                        0,
                        -1,
                        0,
                        Instruction.Reads.NONE,
                        List.of(),
                        SourceLine.UNKNOWN))));
    Consumer<LongUnaryOperator> review =
        work -> {
          SampleReview watch = new SampleReview(plan);
          ChunkBuilder chunks = new ChunkBuilder(code, 1, watch::see);
          for (Launch.Run run : plan.runs()) {
            for (long block = run.firstBlock();
                block < run.firstBlock() + run.countedBlocks();
                block++) {
              WarpRecorder warp = new WarpRecorder(code);
              for (long left = work.applyAsLong(block); left > 0; left--) {
                warp.step(0, -1);
              }
              chunks.beginBlock(block);
              chunks.addWarp(warp.finish());
            }
          }
          chunks.flush();
          watch.end();
        };

    assertThat(plan.runs().stream().mapToLong(Launch.Run::representedBlocks).sum()).isEqualTo(1000);
    review.accept(block -> 10);
    assertThatThrownBy(() -> review.accept(block -> block > 600 && block < 700 ? 20 : 10))
        .isInstanceOfSatisfying(
            Watch.Replan.class, replan -> assertThat(replan.plan.strata()).isEqualTo(4));
  }

  @Test
  void spareBudgetMakesRunsLongerUpToFourTimes() {
    SamplePlan plan = SamplePlan.of(new Dim3(100_000, 1, 1), 50, 50, 0).withStrata(9);

    assertThat(
            LongStream.of(500, 1999, 3999, 50_000)
                .map(room -> plan.lengthenedWithin(room).blocks()))
        .containsExactly(1000L, 1000L, 2000L, 4000L);
  }

  @Test
  void aSampleOfMoreThanHalfTheGridIsNone() {
    SamplePlan plan = SamplePlan.of(new Dim3(1000, 1, 1), 50, 75, 0);

    assertThat(plan.withStrata(3).runs()).hasSize(5);
    assertThat(plan.withStrata(4).runs()).isEmpty();
  }

  @Test
  void anUnevenLaunchOverTheBudgetIsSampledWithoutBiasAndOnlyForHardwareThatItFills() {
    Compiled.Ready ramp = FeatureKernels.compiled(RAMP, "default", "ROWS=65536", "LONGEST=2048");
    TraceCache cache = new TraceCache(folder);
    Sampling sampling = Sampling.of(List.of(SMALL), 20_000);

    Trace sample = StoredTrace.open(cache.get(ramp, new ExecutingBackend(), sampling));

    TraceSummary whole = TraceSummary.read(cache.get(ramp, new ExecutingBackend(), Sampling.EXACT));

    assertThat(whole.manifest().launches().get(0).sample()).isEmpty();
    LaunchResult.Ran ran =
        (LaunchResult.Ran) Replay.run(sample, SMALL, ReplayOptions.DEFAULT).get(0);
    assertThat(ran.sampledFraction()).isLessThan(0.5);
    assertThat(ran.warpInstructions()).isCloseTo(whole.warpInstructions(), withinPercentage(1.5));
    assertThat(
            Replay.run(sample, SMALL.with(Map.of("l2.size_mib", "8")), ReplayOptions.DEFAULT)
                .get(0))
        .isInstanceOfSatisfying(
            LaunchResult.Refused.class,
            refused -> assertThat(refused.reason()).contains("L2", "--exact"));
  }
}
