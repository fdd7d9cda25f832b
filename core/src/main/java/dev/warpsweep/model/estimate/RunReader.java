package dev.warpsweep.model.estimate;

import dev.warpsweep.trace.BlockRun;
import dev.warpsweep.trace.Chunk;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** Finds the blocks of a launch, which must be asked for in rising order and be in the trace. */
final class RunReader {
  private final Iterator<Chunk> chunks;
  private Chunk chunk;
  private BlockRun run;

  RunReader(Iterator<Chunk> chunks) {
    this.chunks = chunks;
    chunk = chunks.next();
    run = chunk.runs().get(0);
  }

  BlockRun runOf(long block) {
    if (block >= run.endBlock()) {
      while (block >= chunk.endBlock()) {
        chunk = chunks.next();
      }
      run = chunk.runOf(block);
    }
    return run;
  }

  /** The blocks from {@code first} up to {@code end}, or up to the end of the first one's chunk. */
  List<BlockRun> runsFrom(long first, long end) {
    List<BlockRun> runs = new ArrayList<>();
    for (long block = first; block < end && (runs.isEmpty() || block < chunk.endBlock()); ) {
      BlockRun whole = runOf(block);
      long count = Math.min(end, whole.endBlock()) - block;
      runs.add(count == whole.count() ? whole : new BlockRun(block, count, whole.template()));
      block += count;
    }
    return runs;
  }

  Chunk chunk() {
    return chunk;
  }
}
