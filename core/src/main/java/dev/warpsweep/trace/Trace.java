package dev.warpsweep.trace;

import java.util.Iterator;
import java.util.Optional;
import java.util.function.Consumer;

/** A trace that can be read as a stream, any number of times. */
public interface Trace {
  Manifest manifest();

  Code code(int launch);

  /** The launch's blocks in rising order. Each chunk is read when asked for. */
  Iterator<Chunk> chunks(int launch);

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
