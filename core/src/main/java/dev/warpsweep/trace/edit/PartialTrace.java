package dev.warpsweep.trace.edit;

import dev.warpsweep.trace.BlockRun;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.Manifest;
import dev.warpsweep.trace.Trace;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** A whole trace seen as if one of its launches had been captured as a sample. */
record PartialTrace(Trace trace, int launch, Manifest manifest) implements Trace {
  /**
   * The first and the last wave, and blocks from the middle, of which half only warm the caches.
   */
  static PartialTrace of(Trace trace, int launch, long waveBlocks, long middleBlocks) {
    List<Launch> launches = new ArrayList<>(trace.manifest().launches());
    long blocks = launches.get(launch).grid().count();
    long half = middleBlocks / 2;
    List<Launch.Run> runs =
        List.of(
            new Launch.Run(0, 0, waveBlocks, waveBlocks),
            new Launch.Run(blocks / 2 - half, half, half, blocks - 2 * waveBlocks),
            new Launch.Run(blocks - waveBlocks, 0, waveBlocks, waveBlocks));
    launches.set(launch, launches.get(launch).withSample(runs));
    return new PartialTrace(
        trace, launch, trace.manifest().with(launches, trace.manifest().sources()));
  }

  @Override
  public Code code(int index) {
    return trace.code(index);
  }

  @Override
  public Iterator<Chunk> chunks(int index) {
    if (index != launch) {
      return trace.chunks(index);
    }
    List<Chunk> kept = new ArrayList<>();
    trace
        .chunks(index)
        .forEachRemaining(
            chunk -> {
              for (Launch.Run run : manifest.launches().get(launch).sample()) {
                long end = run.firstBlock() + run.warmUpBlocks() + run.countedBlocks();
                List<BlockRun> within = new ArrayList<>();
                for (BlockRun blocks : chunk.runs()) {
                  long first = Math.max(run.firstBlock(), blocks.firstBlock());
                  if (first < Math.min(end, blocks.endBlock())) {
                    within.add(
                        new BlockRun(
                            first, Math.min(end, blocks.endBlock()) - first, blocks.template()));
                  }
                }
                if (!within.isEmpty()) {
                  kept.add(new Chunk(chunk.code(), within));
                }
              }
            });
    return kept.iterator();
  }
}
