package dev.warpsweep.capture.cpu;

import dev.warpsweep.trace.LanePattern;

/**
 * A request's pattern, with what it takes to check all its lanes at once.
 *
 * @param first the offset of the first active lane in the shape; the others are relative to it
 * @param bits all offsets or-ed together, for the check of alignment
 */
record Footprint(int mask, LanePattern pattern, long first, long min, long max, long bits) {
  static Footprint of(int mask, long[] offsets) {
    LanePattern pattern = LanePattern.of(mask, offsets);
    long min = 0;
    long max = 0;
    long bits = 0;
    for (int rank = 0; rank < pattern.activeLanes(); rank++) {
      long offset = pattern.offsetOfRank(rank);
      min = Math.min(min, offset);
      max = Math.max(max, offset);
      bits |= offset;
    }
    return new Footprint(
        mask, pattern, offsets[Integer.numberOfTrailingZeros(mask)], min, max, bits);
  }
}
