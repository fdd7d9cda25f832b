package dev.warpsweep.capture.execute.affine;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The strides of one warp's registers: for each register, dimension and lane, modulo 2^32. Arrays
 * of strides are never changed once they are stored, and null stands for all zeros.
 */
public final class Strides {
  /** Stands for a value that moves along no dimension. */
  @SuppressWarnings("MutablePublicArray") // Never written.
  public static final long[] FLAT = new long[IndexBox.DIMENSIONS];

  private static final long WORD = 0xffffffffL;

  public final IndexBox box;
  public final SiteStrides sites;

  private final int[] @Nullable [][] byDimension;

  /** For each register, a bit for each dimension along which it has strides. */
  private final int[] moving;

  private final long[] slopes = new long[IndexBox.DIMENSIONS];

  public Strides(IndexBox box, SiteStrides sites, int registers) {
    this.box = box;
    this.sites = sites;
    byDimension = new int[IndexBox.DIMENSIONS][][];
    Arrays.fill(byDimension, new int[0][]);
    moving = new int[registers];
  }

  /** The open dimensions along which a register moves in any lane. */
  public int dimensionsOf(int register) {
    return moving[register] & box.open();
  }

  /** The same for some lanes only. */
  public int dimensionsOf(int register, int lanes) {
    int found = 0;
    for (int left = dimensionsOf(register); left != 0; left &= left - 1) {
      int dimension = Integer.numberOfTrailingZeros(left);
      int[] stride = along(dimension, register);
      for (int rest = lanes; rest != 0 && (found & (1 << dimension)) == 0; rest &= rest - 1) {
        found |= stride[Integer.numberOfTrailingZeros(rest)] == 0 ? 0 : 1 << dimension;
      }
    }
    return found;
  }

  /** A register's strides along a dimension. */
  public int[] along(int dimension, int register) {
    return (moving[register] & (1 << dimension)) == 0
        ? Lanes.ZEROS
        : Objects.requireNonNull(byDimension[dimension][register]);
  }

  /** Takes over {@code stride} for some lanes of a register. */
  public void set(int dimension, int register, int lanes, int[] stride) {
    int[] merged = stride;
    if (lanes != Lanes.ALL) {
      merged = along(dimension, register).clone();
      Lanes.copy(stride, merged, lanes);
    }
    if (Arrays.equals(merged, Lanes.ZEROS)) {
      moving[register] &= ~(1 << dimension);
      return;
    }
    if (byDimension[dimension].length == 0) {
      byDimension[dimension] = new int[moving.length][];
    }
    byDimension[dimension][register] = merged;
    moving[register] |= 1 << dimension;
  }

  /** Notes that some lanes of a register are the same throughout the box. */
  public void clear(int register, int lanes) {
    if (lanes == Lanes.ALL) {
      moving[register] = 0;
    }
    for (int left = dimensionsOf(register); left != 0; left &= left - 1) {
      set(Integer.numberOfTrailingZeros(left), register, lanes, Lanes.ZEROS);
    }
  }

  /** Forgets all strides along some dimensions, before they are opened anew. */
  public void forget(int dimensions) {
    for (int register = 0; register < moving.length; register++) {
      moving[register] &= ~dimensions;
    }
  }

  /** Closes each dimension along which some lanes of a register move. */
  public void fix(int register, int lanes) {
    box.close(dimensionsOf(register, lanes));
  }

  /** Starts a sum of slopes with one lane of a register, times a factor. The array is reused. */
  public long[] slopes(int register, int lane, long factor) {
    Arrays.fill(slopes, 0);
    return plus(register, lane, factor);
  }

  /** Adds to the sum that {@link #slopes} began. */
  public long[] plus(int register, int lane, long factor) {
    for (int left = dimensionsOf(register); left != 0; left &= left - 1) {
      int dimension = Integer.numberOfTrailingZeros(left);
      slopes[dimension] += along(dimension, register)[lane] * factor;
    }
    return slopes;
  }

  /** Keeps a register from wrapping round, so that it can be read as a whole number. */
  public void keepFromWrapping(int register, int[] values, int lanes, boolean signed) {
    for (int left = dimensionsOf(register) == 0 ? 0 : lanes; left != 0; left &= left - 1) {
      int lane = Integer.numberOfTrailingZeros(left);
      long aboveLeast = (values[lane] ^ (signed ? Integer.MIN_VALUE : 0)) & WORD;
      box.limit(slopes(register, lane, 1), aboveLeast, WORD - aboveLeast);
    }
  }

  /**
   * Keeps the lowest {@code bits} of a value from carrying into the rest by anything but a steady
   * amount, so that both parts stay linear. It changes {@code ofValue}, the value's slopes.
   */
  public void keepLowBitsLinear(long value, long[] ofValue, int bits) {
    int unused = Long.SIZE - bits;
    for (int dimension = 0; dimension < ofValue.length; dimension++) {
      ofValue[dimension] = (ofValue[dimension] << unused) >> unused;
    }
    long mask = (1L << bits) - 1;
    box.limit(ofValue, value & mask, ~value & mask);
  }
}
