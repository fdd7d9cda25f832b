package dev.warpsweep.model;

/** Masks with a bit for each 32-byte sector of a line. */
final class Sectors {
  static final int BYTES = 32;

  private Sectors() {}

  /** The sectors with any byte in a 128-bit mask of bytes. */
  static int touched(long low, long high) {
    return ((int) low != 0 ? 1 : 0)
        | (low >>> 32 != 0 ? 2 : 0)
        | ((int) high != 0 ? 4 : 0)
        | (high >>> 32 != 0 ? 8 : 0);
  }

  /** The sectors with all their bytes in it. */
  static int whole(long low, long high) {
    return touched(~low, ~high) ^ 15;
  }

  /** Half of the byte mask of some whole sectors: 0 for the low half, 1 for the high. */
  static long bytesOf(int sectors, int half) {
    int two = sectors >> (2 * half);
    return (-(two & 1L) & 0xffffffffL) | -(two >> 1 & 1L) << 32;
  }

  /**
   * For each mask of up to eight sectors, that mask rounded out to whole units of a larger size.
   */
  static int[] roundedOut(int unitBytes) {
    int unit = unitBytes / BYTES;
    int[] rounded = new int[256];
    for (int mask = 1; mask < rounded.length; mask++) {
      int first = Integer.numberOfTrailingZeros(mask) / unit * unit;
      rounded[mask] = rounded[mask & mask - 1] | ((1 << unit) - 1) << first;
    }
    return rounded;
  }
}
