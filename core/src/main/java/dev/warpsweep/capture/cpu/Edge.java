package dev.warpsweep.capture.cpu;

import dev.warpsweep.isa.ptx.FlowOrder;

/**
 * A way into a basic block.
 *
 * @param order lanes that wait on the edge of lowest order run first
 */
record Edge(int block, long order) {
  /** A back edge comes after all of its loop, so that lanes start each iteration together. */
  static Edge of(FlowOrder flow, int from, int to) {
    long rank = flow.rank(to);
    boolean back = flow.isHeader(to) && flow.inLoop(from, to);
    return new Edge(
        to, back ? ((long) flow.loopEnd(to) << Integer.SIZE) - 1 - rank : rank << Integer.SIZE);
  }

  static Edge into(int firstBlockOfFunction) {
    return new Edge(firstBlockOfFunction, 0);
  }
}
