package dev.warpsweep.capture.cpu;

import dev.warpsweep.trace.LanePattern;
import org.jspecify.annotations.Nullable;

/**
 * How a register's lanes differ: each holds a base plus its offset here. A shared shape is
 * immutable, has 0 in lane 0 and is the only object with its offsets, so that one comparison of
 * references stands for 32 of values. A private one is just some register's storage.
 */
final class Shape {
  static final int LANES = LanePattern.LANES;
  static final Shape UNIFORM = new Shape(new long[LANES], 0);

  /** No shared shape has a larger offset, so sums and differences of offsets cannot overflow. */
  static final long MAX_OFFSET = 1L << 60;

  private static final int FOOTPRINT_BITS = 6;

  final long[] offsets;
  final boolean shared;
  final int hash;
  final long min;
  final long max;

  /** The lanes with an odd offset. */
  final int oddLanes;

  private @Nullable Footprint @Nullable [] footprints;

  /** A private shape. */
  Shape() {
    offsets = new long[LANES];
    shared = false;
    hash = 0;
    min = 0;
    max = 0;
    oddLanes = 0;
  }

  Shape(long[] offsets, int hash) {
    this.offsets = offsets;
    this.hash = hash;
    shared = true;
    long least = 0;
    long most = 0;
    for (long offset : offsets) {
      least = Math.min(least, offset);
      most = Math.max(most, offset);
    }
    min = least;
    max = most;
    oddLanes = oddLanes(offsets);
  }

  static int oddLanes(long[] offsets) {
    int lanes = 0;
    for (int lane = 0; lane < LANES; lane++) {
      lanes |= ((int) offsets[lane] & 1) << lane;
    }
    return lanes;
  }

  /** The request that some lanes of this shared shape make. Races only repeat the work. */
  Footprint footprint(int mask) {
    @Nullable Footprint[] known = footprints;
    if (known == null) {
      known = new Footprint[1 << FOOTPRINT_BITS];
      footprints = known;
    }
    int slot = mask * 0x9e3779b1 >>> Integer.SIZE - FOOTPRINT_BITS;
    Footprint footprint = known[slot];
    if (footprint == null || footprint.mask() != mask) {
      footprint = Footprint.of(mask, offsets);
      known[slot] = footprint;
    }
    return footprint;
  }
}
