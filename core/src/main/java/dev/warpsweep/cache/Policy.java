package dev.warpsweep.cache;

/**
 * Chooses which line of a full set to give up. It keeps what it knows of a set in {@link #words}
 * longs of the cache's own array, from {@code at} on, which start as zeros. The cache fills empty
 * ways itself, from way 0 up.
 */
public interface Policy {
  int words();

  void onFill(long[] state, int at, int way);

  void onHit(long[] state, int at, int way);

  int victim(long[] state, int at);

  /** Of the ways in a mask that is not empty, the one that is least worth keeping. */
  default int coldest(long[] state, int at, long ways) {
    return Long.numberOfTrailingZeros(ways);
  }
}
