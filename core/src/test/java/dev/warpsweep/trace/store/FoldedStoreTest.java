package dev.warpsweep.trace.store;

import static dev.warpsweep.trace.store.FoldedTraces.loop;
import static dev.warpsweep.trace.store.FoldedTraces.template;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpsweep.arch.Architectures;
import dev.warpsweep.model.LaunchResult;
import dev.warpsweep.model.Replay;
import dev.warpsweep.model.ReplayOptions;
import dev.warpsweep.trace.BlockTemplate;
import dev.warpsweep.trace.BlockWork;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.trace.Manifest;
import dev.warpsweep.trace.Trace;
import dev.warpsweep.trace.WarpCursor;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loops, runs of blocks, pages and equal launches, on their way to disk and back. */
class FoldedStoreTest {
  @TempDir Path root;

  private StoredTrace store(Trace trace) {
    TraceWriter.write(trace, root.resolve("trace"));
    return StoredTrace.open(root.resolve("trace"));
  }

  private static List<BlockWork> runs(Trace trace) {
    List<BlockWork> runs = new ArrayList<>();
    trace.forEachRun(0, runs::add);
    return runs;
  }

  private static LaunchResult.Ran replay(Trace trace) {
    return (LaunchResult.Ran)
        Replay.run(trace, Architectures.load("t4"), ReplayOptions.DEFAULT).get(0);
  }

  @Test
  void runsOfBlocksAreTheBlocksThatTheyStandFor() {
    for (int seed = 0; seed < 20; seed++) {
      Trace folded = FoldedTraces.randomRuns(seed, true);
      Trace single = FoldedTraces.randomRuns(seed, false);
      StoredTrace stored = store(folded);
      assertThat(SampleTraces.events(stored)).isEqualTo(SampleTraces.events(single));
      assertThat(runs(stored)).isEqualTo(runs(folded));
      if (seed < 3) {
        assertThat(replay(stored)).usingRecursiveComparison().isEqualTo(replay(single));
      }
    }
  }

  @Test
  void aBillionBlocksOfAMillionTripsTakeNoSpaceAndNoTime() {
    Dim3 grid = new Dim3(1 << 20, 1000, 1);
    BlockTemplate inner =
        template(List.of(loop(0, 1 << 20, 4), loop(128, 1 << 20, 4)), grid, 0, 256, 1 << 30, 0);
    BlockTemplate edge = template(List.of(loop(0, 9, 4), loop(0, 1, 0)), grid, 0, 0, 8, 0);
    StoredTrace stored =
        store(
            FoldedTraces.of(
                grid,
                builder -> {
                  for (long row = 0; row < grid.count(); row += grid.x()) {
                    builder.addBlocks(row, grid.x() - 1, inner);
                    builder.addBlocks(row + grid.x() - 1, 1, edge);
                  }
                }));
    assertThat(stored.summary().bytes()).isLessThan(16_000);
    assertThat(stored.summary().requests()).isEqualTo(1000 * ((grid.x() - 1L << 22) + 20));
    assertThat(runs(stored).stream().map(BlockWork::classId).distinct()).hasSize(2);

    long block = 999L * grid.x() + 5;
    WarpCursor cursor = stored.chunkOf(0, block).orElseThrow().cursor(block, 1);
    assertThat(cursor.nextStep() && cursor.nextStep()).isTrue();
    assertThat(cursor.base(0)).isEqualTo(Buffer.FIRST_BASE + (999L << 30) + 5 * 256 + 128);
    assertThat(new TraceText(stored).overview()).contains("1,048,576,000 of 1,048,576,000 blocks");
    assertThat(new TraceText(stored).block(0, block)).contains("1048576 trips by 4");
  }

  @Test
  void longScriptsThatDoNotFoldLieInPagesWhoseDamageIsNamed() throws IOException {
    SplittableRandom random = new SplittableRandom(0);
    Trace trace =
        FoldedTraces.of(
            new Dim3(1, 1, 1),
            builder -> {
              builder.beginBlock(0);
              builder.addWarp(FoldedTraces.gather(5000, random));
              builder.addWarp(FoldedTraces.gather(200, random));
            });
    StoredTrace stored = store(trace);
    assertThat(stored.chunk(0).heapBytes()).isLessThan(4096);
    assertThat(SampleTraces.events(stored)).isEqualTo(SampleTraces.events(trace));
    assertThat(runs(stored)).isEqualTo(runs(trace));
    assertThat(replay(stored).warpInstructions()).isEqualTo(2 * 5200);

    Path pages = root.resolve("trace/pages.bin");
    byte[] bytes = Files.readAllBytes(pages);
    bytes[bytes.length / 2] ^= 1;
    Files.write(pages, bytes);
    assertThatThrownBy(() -> StoredTrace.open(pages.getParent()).chunk(0))
        .hasMessageStartingWith(pages + " is damaged");
  }

  @Test
  void equalLaunchesAreStoredOnce() throws IOException {
    Trace once = SampleTraces.copy(3, 5, null);
    Manifest manifest = once.manifest();
    try (TraceWriter writer = new TraceWriter(root.resolve("trace"))) {
      writer.beginLaunch(once.code(0));
      once.chunks(0).forEachRemaining(writer::add);
      for (int launch = 1; launch < 100_000; launch++) {
        writer.repeatLaunch(launch - 1);
      }
      writer.finish(
          manifest.with(
              Collections.nCopies(100_000, manifest.launches().get(0)), manifest.sources()));
    }
    StoredTrace stored = StoredTrace.open(root.resolve("trace"));
    assertThat(stored.manifest().launches()).hasSize(100_000);
    assertThat(stored.firstEqual(99_999)).isZero();
    assertThat(stored.chunks(99_999).next().requests()).isEqualTo(3 * 2 * 10);
    assertThat(stored.summary().requests()).isEqualTo(100_000L * 3 * 2 * 10);
    assertThat(Files.size(root.resolve("trace/manifest.json"))).isLessThan(400_000);
  }
}
