package dev.warpsweep.capture.execute.operation;

import dev.warpsweep.trace.LanePattern;

/** The lane pattern of a request, with what it takes to check all its lanes at once. */
final class RequestShape {
  static final RequestShape EMPTY = new RequestShape(LanePattern.EMPTY);

  final LanePattern pattern;

  /** The least and the greatest offset from the first lane, and all offsets ORed together. */
  final long least;

  final long greatest;
  final long bits;

  /** The step from each lane to the next if that is steady; else -1. */
  private final long step;

  RequestShape(LanePattern pattern) {
    long steady = pattern.activeLanes() > 1 ? pattern.offsetOfRank(1) : 0;
    this.pattern = pattern;
    long low = 0;
    long high = 0;
    long any = 0;
    for (int rank = 0; rank < pattern.activeLanes(); rank++) {
      long offset = pattern.offsetOfRank(rank);
      low = Math.min(low, offset);
      high = Math.max(high, offset);
      any |= offset;
      steady = offset == rank * steady ? steady : -1;
    }
    least = low;
    greatest = high;
    bits = any;
    step = steady;
  }

  /** Whether lanes of some width are sure to leave no gap. */
  boolean isDense(int widthBytes) {
    return step == 0 || step == widthBytes;
  }
}
