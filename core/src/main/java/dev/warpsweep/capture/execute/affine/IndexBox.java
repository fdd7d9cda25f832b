package dev.warpsweep.capture.execute.affine;

import java.util.Arrays;

/**
 * The blocks and trips, counted from the one being executed, that are known to act alike so far.
 * Dimensions 0 to 2 are the block's x, y and z. The others are the trips of nested loops.
 */
public final class IndexBox {
  public static final int BLOCK_DIMENSIONS = 3;
  public static final int DIMENSIONS = BLOCK_DIMENSIONS + 3;

  /** A bit for each dimension that is a loop's. */
  public static final int TRIPS = (1 << DIMENSIONS) - (1 << BLOCK_DIMENSIONS);

  public static final int ALL = (1 << DIMENSIONS) - 1;

  private final long[] extents = new long[DIMENSIONS];
  private int open;

  public IndexBox() {
    Arrays.fill(extents, 1);
  }

  /** A bit for each dimension that still spans more than one index. */
  public int open() {
    return open;
  }

  public long extent(int dimension) {
    return extents[dimension];
  }

  public void setExtent(int dimension, long extent) {
    extents[dimension] = extent;
    open = extent > 1 ? open | (1 << dimension) : open & ~(1 << dimension);
  }

  /** Gives up some dimensions, a bit for each. */
  public void close(int dimensions) {
    for (int left = dimensions & open; left != 0; left &= left - 1) {
      setExtent(Integer.numberOfTrailingZeros(left), 1);
    }
  }

  /**
   * Narrows the box until a value with these slopes falls by at most {@code down} and rises by at
   * most {@code up} within it. Earlier dimensions keep as much as they can.
   */
  public void limit(long[] slopes, long down, long up) {
    for (int left = open; left != 0; left &= left - 1) {
      int dimension = Integer.numberOfTrailingZeros(left);
      long slope = Math.abs(slopes[dimension]);
      if (slope != 0) {
        boolean rises = slopes[dimension] > 0;
        long room = rises ? up : down;
        long steps = extents[dimension] - 1;
        if ((double) slope * (double) steps * 1.001 > (double) room && room / slope < steps) {
          steps = room / slope;
          setExtent(dimension, steps + 1);
        }
        up -= rises ? slope * steps : 0;
        down -= rises ? 0 : slope * steps;
      }
    }
  }

  /** The furthest that a value with these slopes rises, or with {@code sign} -1 falls. */
  public long reach(long[] slopes, int sign) {
    long total = 0;
    for (int dimension = 0; dimension < DIMENSIONS; dimension++) {
      total += Math.max(0, sign * slopes[dimension]) * (extents[dimension] - 1);
    }
    return total;
  }
}
