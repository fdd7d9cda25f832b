package dev.warpsweep.capture.cpu;

import dev.warpsweep.capture.instrument.PtxProgram;
import dev.warpsweep.trace.Space;
import java.util.BitSet;

/** Numbers what an address may lead to: shared memory, local memory, and each global buffer. */
final class Targets {
  static final int SHARED = 0;
  static final int LOCAL = 1;
  static final int CONSTANT = 2;
  static final int FIRST_BUFFER = 3;

  private Targets() {}

  static int of(Space space) {
    return space == Space.SHARED ? SHARED : space == Space.LOCAL ? LOCAL : CONSTANT;
  }

  static int ofBuffer(int buffer) {
    return FIRST_BUFFER + buffer;
  }

  static BitSet allBuffers(PtxProgram program) {
    BitSet all = new BitSet();
    all.set(FIRST_BUFFER, ofBuffer(program.buffers().size()));
    return all;
  }
}
