package dev.warpsweep.sweep;

import dev.warpsweep.trace.BlockWork;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Manifest;
import dev.warpsweep.trace.Trace;
import dev.warpsweep.trace.store.StoredTrace;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Keeps the chunks that a trace gives, as far as memory allows, for the replays after the first.
 */
final class DecodedTrace implements Trace {

  private final StoredTrace stored;

  private final Map<Integer, Chunk> kept = new HashMap<>();
  private long freeBytes;

  DecodedTrace(StoredTrace stored, long budgetBytes) {
    this.stored = stored;
    freeBytes = budgetBytes;
  }

  @Override
  public Manifest manifest() {
    return stored.manifest();
  }

  @Override
  public Code code(int launch) {
    return stored.code(launch);
  }

  @Override
  public Iterator<Chunk> chunks(int launch) {
    return stored.chunkNumbers(launch).mapToObj(this::chunk).iterator();
  }

  @Override
  public int firstEqual(int launch) {
    return stored.firstEqual(launch);
  }

  @Override
  public void forEachRun(int launch, Consumer<BlockWork> action) {
    stored.forEachRun(launch, action);
  }

  @Override
  public Optional<Chunk> chunkOf(int launch, long block) {
    return stored.chunkNumberOf(launch, block).stream().mapToObj(this::chunk).findFirst();
  }

  private synchronized Chunk chunk(int number) {
    Chunk chunk = kept.get(number);
    if (chunk == null) {
      chunk = stored.chunk(number);
      if (freeBytes > 0) {
        freeBytes -= chunk.heapBytes();
        kept.put(number, chunk);
      }
    }
    return chunk;
  }
}
