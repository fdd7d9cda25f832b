package dev.warpsweep.trace;

import java.io.Serializable;

/** The extent of a grid in blocks, or of a block in threads. */
public record Dim3(int x, int y, int z) implements Serializable {
  public static final Dim3 ONE = new Dim3(1, 1, 1);

  public long count() {
    return (long) x * y * z;
  }

  /** The x, y or z (axis 0, 1 or 2) of a linear index, in which x runs fastest. */
  public long indexOf(long linear, int axis) {
    return axis == 0 ? linear % x : axis == 1 ? linear / x % y : linear / x / y;
  }

  /** The warps of a block of this size. */
  public int warps() {
    return (int) ((count() + LanePattern.LANES - 1) / LanePattern.LANES);
  }

  @Override
  public String toString() {
    return x + "x" + y + "x" + z;
  }
}
