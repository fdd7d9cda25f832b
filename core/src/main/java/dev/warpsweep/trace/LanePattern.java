package dev.warpsweep.trace;

import java.util.Arrays;

/**
 * The shape of a warp request: which lanes take part, and how far each one's address lies from that
 * of the first. Immutable, so that many requests can share one.
 */
public final class LanePattern {
  public static final int LANES = 32;

  /** No lane takes part, so no request is made. */
  public static final LanePattern EMPTY = new LanePattern(0, new long[0]);

  private final int mask;
  private final long[] offsets;
  private final int hash;

  /** Takes over {@code offsets}: one for each active lane in rising order, the first being 0. */
  public LanePattern(int mask, long[] offsets) {
    this.mask = mask;
    this.offsets = offsets;
    long mixed = mask;
    for (long offset : offsets) {
      mixed = mixed * 0x9e3779b97f4a7c15L + offset;
    }
    hash = (int) ((mixed * 0x9e3779b97f4a7c15L) >>> 32);
  }

  /** The pattern of 32 addresses, indexed by lane. Its base is the first active lane's address. */
  public static LanePattern of(int mask, long[] addresses) {
    if (mask == 0) {
      return EMPTY;
    }
    long base = addresses[Integer.numberOfTrailingZeros(mask)];
    long[] offsets = new long[Integer.bitCount(mask)];
    for (int rank = 0, waiting = mask; waiting != 0; waiting &= waiting - 1) {
      offsets[rank++] = addresses[Integer.numberOfTrailingZeros(waiting)] - base;
    }
    return new LanePattern(mask, offsets);
  }

  /** Whether {@link #of} would give an equal pattern. It allocates nothing. */
  public boolean describes(int activeMask, long[] addresses) {
    if (activeMask != mask) {
      return false;
    }
    long differences = 0;
    if (mask == -1) {
      long base = addresses[0];
      for (int lane = 0; lane < LANES; lane++) {
        differences |= (addresses[lane] - base) ^ offsets[lane];
      }
    } else if (mask != 0) {
      long base = addresses[Integer.numberOfTrailingZeros(mask)];
      for (int rank = 0, waiting = mask; waiting != 0; waiting &= waiting - 1) {
        differences |= (addresses[Integer.numberOfTrailingZeros(waiting)] - base) ^ offsets[rank++];
      }
    }
    return differences == 0;
  }

  /** The reverse of {@link #of}: fills in the addresses of the active lanes. */
  public void addresses(long base, long[] byLane) {
    for (int rank = 0, waiting = mask; waiting != 0; waiting &= waiting - 1) {
      byLane[Integer.numberOfTrailingZeros(waiting)] = base + offsets[rank++];
    }
  }

  public int mask() {
    return mask;
  }

  public int activeLanes() {
    return offsets.length;
  }

  /** The offset of the active lane that has {@code rank} active lanes below it. */
  public long offsetOfRank(int rank) {
    return offsets[rank];
  }

  /** The offset of an active lane. */
  public long offsetOfLane(int lane) {
    return offsets[Integer.bitCount(mask & ((1 << lane) - 1))];
  }

  /** Gives the bytes of a request, with neighbouring lanes joined where they leave no gap. */
  public void forEachRange(long base, int widthBytes, RangeSink sink) {
    for (int first = 0, end = 1; first < offsets.length; first = end++) {
      while (end < offsets.length
          && Long.compareUnsigned(offsets[end] - offsets[end - 1], widthBytes) <= 0) {
        end++;
      }
      sink.add(base + offsets[first], offsets[end - 1] - offsets[first] + widthBytes);
    }
  }

  /** About how much memory it takes. */
  int heapBytes() {
    return 40 + Long.BYTES * offsets.length;
  }

  @Override
  public boolean equals(Object other) {
    return this == other
        || (other instanceof LanePattern pattern
            && hash == pattern.hash
            && mask == pattern.mask
            && Arrays.equals(offsets, pattern.offsets));
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
