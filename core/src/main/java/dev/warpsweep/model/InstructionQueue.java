package dev.warpsweep.model;

/**
 * The memory instructions that have issued and wait for their unit. While full, it stalls warps.
 */
final class InstructionQueue {
  /** The queues of an SM, which are the first of its {@link Arbiter}'s gates. */
  enum Gate {
    SHARED,
    /** Global and local accesses. */
    CACHED,
    TEXTURE,
    CONSTANT
  }

  /** When each of the latest instructions leaves the queue. */
  private final long[] starts;

  private final long[] roomAt;
  private final int gate;
  private int oldest;

  InstructionQueue(Gate gate, int places, Arbiter arbiter) {
    this.gate = gate.ordinal();
    starts = new long[places];
    roomAt = arbiter.roomAt;
  }

  void add(long start) {
    starts[oldest] = start;
    oldest = oldest + 1 == starts.length ? 0 : oldest + 1;
    roomAt[gate] = starts[oldest];
  }
}
