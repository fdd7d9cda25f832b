package dev.warpsweep.trace;

import java.io.Serializable;

/** The extent of a grid in blocks, or of a block in threads. */
public record Dim3(int x, int y, int z) implements Serializable {
  public long count() {
    return (long) x * y * z;
  }

  @Override
  public String toString() {
    return x + "x" + y + "x" + z;
  }
}
