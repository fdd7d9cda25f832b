package dev.warpsweep.trace.store;

/**
 * What each origin is expected to be: that of the same site in the same warp of the block before,
 * or in a chunk's first block, of the warp before. A regular kernel misses by the same few amounts
 * all through its grid, and those compress to almost nothing.
 */
final class OriginHistory {
  private final long[][] byWarp;

  OriginHistory(int warpsPerBlock, int sites) {
    byWarp = new long[warpsPerBlock][sites];
  }

  /** Indexed by site. The caller asks for the warps in order, and writes back what it finds. */
  long[] expectedFor(int warp) {
    long[] expected = byWarp[warp % byWarp.length];
    if (warp > 0 && warp < byWarp.length) {
      System.arraycopy(byWarp[warp - 1], 0, expected, 0, expected.length);
    }
    return expected;
  }
}
