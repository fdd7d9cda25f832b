package dev.warpsweep.trace;

import java.util.Collections;
import java.util.Iterator;
import java.util.Optional;
import java.util.function.Consumer;

/** A trace that can be read as a stream, any number of times. */
public interface Trace {
  Manifest manifest();

  Code code(int launch);

  /** The launch's blocks in rising order. Each chunk is read when asked for. */
  Iterator<Chunk> chunks(int launch);

  /** The runs of those chunks. */
  default Iterator<BlockRun> runs(int launch) {
    Iterator<Chunk> chunks = chunks(launch);
    return new Iterator<>() {
      private Iterator<BlockRun> runs = Collections.emptyIterator();

      @Override
      public boolean hasNext() {
        return runs.hasNext() || chunks.hasNext();
      }

      @Override
      public BlockRun next() {
        runs = runs.hasNext() ? runs : chunks.next().runs().iterator();
        return runs.next();
      }
    };
  }

  /** The first launch that this one is known to equal in code, shape and blocks; else itself. */
  default int firstEqual(int launch) {
    return launch;
  }

  /** The class and work of all the launch's blocks, in rising order. */
  default void forEachRun(int launch, Consumer<BlockWork> action) {
    chunks(launch)
        .forEachRemaining(chunk -> chunk.runs().forEach(run -> action.accept(run.work())));
  }

  /** The chunk that holds a block; empty if the trace leaves the block out. */
  default Optional<Chunk> chunkOf(int launch, long block) {
    for (Iterator<Chunk> all = chunks(launch); all.hasNext(); ) {
      Chunk chunk = all.next();
      if (block >= chunk.firstBlock() && block < chunk.endBlock()) {
        return Optional.of(chunk);
      }
    }
    return Optional.empty();
  }
}
