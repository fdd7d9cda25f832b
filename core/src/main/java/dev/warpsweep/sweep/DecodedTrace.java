package dev.warpsweep.sweep;

import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Manifest;
import dev.warpsweep.trace.Script;
import dev.warpsweep.trace.Trace;
import dev.warpsweep.trace.store.LaunchTotals;
import dev.warpsweep.trace.store.StoredTrace;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Keeps the chunks that a trace gives, as far as memory allows, for the replays after the first.
 */
final class DecodedTrace implements Trace {
  private static final int OBJECT_BYTES = 48;

  private final StoredTrace stored;
  private final int[] firstChunk;
  private final Map<Integer, Chunk> kept = new HashMap<>();
  private long freeBytes;

  DecodedTrace(StoredTrace stored, long budgetBytes) {
    this.stored = stored;
    freeBytes = budgetBytes;
    List<LaunchTotals> launches = stored.summary().launches();
    firstChunk = new int[launches.size() + 1];
    for (int launch = 0; launch < launches.size(); launch++) {
      firstChunk[launch + 1] = firstChunk[launch] + launches.get(launch).chunks();
    }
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
    return IntStream.range(firstChunk[launch], firstChunk[launch + 1])
        .mapToObj(this::chunk)
        .iterator();
  }

  private synchronized Chunk chunk(int number) {
    Chunk chunk = kept.get(number);
    if (chunk == null) {
      chunk = stored.chunk(number);
      if (freeBytes > 0) {
        freeBytes -= bytes(chunk);
        kept.put(number, chunk);
      }
    }
    return chunk;
  }

  /** From above: scripts that share a route are each charged for it. */
  private static long bytes(Chunk chunk) {
    long words =
        chunk.warpScripts().length
            + chunk.origins().length
            + (long) LanePattern.LANES * chunk.patterns().size();
    for (Script script : chunk.scripts()) {
      words += 2L * script.offsets().length + script.route().stretches().length;
    }
    return words * Long.BYTES
        + 2L * OBJECT_BYTES * (chunk.scripts().size() + chunk.patterns().size());
  }
}
