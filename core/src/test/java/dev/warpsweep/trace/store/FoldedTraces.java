package dev.warpsweep.trace.store;

import dev.warpsweep.trace.BlockTemplate;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.ChunkBuilder;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.Manifest;
import dev.warpsweep.trace.MemoryTrace;
import dev.warpsweep.trace.RecordedWarp;
import dev.warpsweep.trace.Resources;
import dev.warpsweep.trace.WarpRecorder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/**
 * Traces of {@link SampleTraces#COPY} with loops, runs of blocks and pages. Blocks have 2 warps.
 */
public final class FoldedTraces {
  public static final LanePattern ROW =
      LanePattern.of(-1, LongStream.range(0, 32).map(lane -> 4 * lane).toArray());

  private FoldedTraces() {}

  /** A warp that loads and stores a row at {@code offset}, and {@code stride} further each trip. */
  public static RecordedWarp loop(long offset, long trips, long stride) {
    WarpRecorder recorder = new WarpRecorder(SampleTraces.COPY);
    recorder.step(0, -1);
    recorder.step(1, -1);
    recorder.request(ROW, Buffer.FIRST_BASE + offset);
    recorder.request(ROW, Buffer.FIRST_BASE + offset);
    recorder.repeat(1, trips - 1, new long[] {stride, stride});
    recorder.step(2, -1);
    return recorder.finish();
  }

  /** A warp whose lanes load from anywhere. */
  public static RecordedWarp gather(int trips, SplittableRandom random) {
    WarpRecorder recorder = new WarpRecorder(SampleTraces.COPY);
    for (int trip = 0; trip < trips; trip++) {
      recorder.step(1, -1);
      recorder.request(-1, random.longs(32, 0, 256).map(i -> Buffer.FIRST_BASE + 4 * i).toArray());
      recorder.request(ROW, Buffer.FIRST_BASE + 128L * trip);
    }
    return recorder.finish();
  }

  /** Both sites move by {@code x}, {@code y} and {@code z} bytes from block to block. */
  public static BlockTemplate template(
      List<RecordedWarp> warps, Dim3 grid, long block, long x, long y, long z) {
    return BlockTemplate.of(warps, grid, block, new long[][] {{x, x}, {y, y}, {z, z}});
  }

  public static MemoryTrace of(Dim3 grid, Consumer<ChunkBuilder> blocks) {
    List<Chunk> chunks = new ArrayList<>();
    ChunkBuilder builder = new ChunkBuilder(SampleTraces.COPY, 2, chunks::add);
    blocks.accept(builder);
    builder.flush();
    Launch launch =
        new Launch(
            "copy",
            grid,
            new Dim3(64, 1, 1),
            0,
            Launch.DRIVER_CHOOSES,
            new Resources(16, 0, 0, 0),
            List.of(),
            List.of());
    Manifest manifest = SampleTraces.manifest("copy", Map.of(), 1);
    return new MemoryTrace(
        manifest.with(List.of(launch), manifest.sources()),
        List.of(SampleTraces.COPY),
        List.of(chunks));
  }

  /**
   * A few runs of one of two templates, with any strides. {@code folded} chooses whether they are
   * added as runs or block by block.
   */
  public static MemoryTrace randomRuns(long seed, boolean folded) {
    SplittableRandom random = new SplittableRandom(seed);
    Dim3 grid = new Dim3(random.nextInt(1, 6), random.nextInt(1, 5), random.nextInt(1, 4));
    long[] by = random.longs(3, -3, 9).map(rows -> 128 * rows).toArray();
    long own = random.nextLong(grid.count());
    List<List<RecordedWarp>> warps = new ArrayList<>();
    for (int kind = 0; kind < 2; kind++) {
      long trips = random.nextLong(1, 7);
      long stride = 64 * random.nextLong(-8, 40);
      warps.add(List.of(loop(1 << 20, trips, stride), loop((1 << 20) + 128, trips + kind, stride)));
    }
    List<BlockTemplate> templates =
        warps.stream().map(each -> template(each, grid, own, by[0], by[1], by[2])).toList();
    return of(
        grid,
        builder -> {
          for (long first = 0, count; first < grid.count(); first += count) {
            count = 1 + random.nextLong(grid.count() - first);
            int kind = random.nextInt(2);
            if (folded) {
              builder.addBlocks(first, count, templates.get(kind));
            }
            for (long block = first; !folded && block < first + count; block++) {
              long shift =
                  (block % grid.x() - own % grid.x()) * by[0]
                      + (block / grid.x() % grid.y() - own / grid.x() % grid.y()) * by[1]
                      + (block / grid.x() / grid.y() - own / grid.x() / grid.y()) * by[2];
              builder.beginBlock(block);
              warps.get(kind).forEach(warp -> builder.addWarp(warp, new long[] {shift, shift}));
            }
          }
        });
  }
}
