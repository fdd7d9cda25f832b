package dev.warpsweep.trace;

import java.util.Iterator;
import java.util.List;

/** A trace held whole in memory. Both lists have an entry for each launch. */
public record MemoryTrace(Manifest manifest, List<Code> codes, List<List<Chunk>> launchChunks)
    implements Trace {
  @Override
  public Code code(int launch) {
    return codes.get(launch);
  }

  @Override
  public Iterator<Chunk> chunks(int launch) {
    return launchChunks.get(launch).iterator();
  }
}
