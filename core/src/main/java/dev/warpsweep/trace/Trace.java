package dev.warpsweep.trace;

import java.util.Iterator;

/** A trace that can be read as a stream, any number of times. */
public interface Trace {
  Manifest manifest();

  Code code(int launch);

  /** The launch's blocks in rising order. Each chunk is read when asked for. */
  Iterator<Chunk> chunks(int launch);
}
