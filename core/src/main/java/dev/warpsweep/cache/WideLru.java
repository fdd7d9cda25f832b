package dev.warpsweep.cache;

/**
 * Least recently used, for more ways than {@link Lru} takes. A way's byte is its rank: the number
 * of ways for the newest, 0 if unused.
 */
final class WideLru implements Policy {
  private final int ways;
  private final int words;

  WideLru(int ways) {
    this.ways = ways;
    words = Bytes.wordsFor(ways);
  }

  @Override
  public int words() {
    return words;
  }

  @Override
  public void onFill(long[] state, int at, int way) {
    onHit(state, at, way);
  }

  @Override
  public void onHit(long[] state, int at, int way) {
    int rank = Bytes.get(state, at, way);
    if (rank != ways) {
      long overflowsIfNewer = Bytes.ONES * (127 - rank);
      for (int word = at; word < at + words; word++) {
        state[word] -= ((state[word] + overflowsIfNewer) & Bytes.TOPS) >>> 7;
      }
      Bytes.set(state, at, way, ways);
    }
  }

  @Override
  public int victim(long[] state, int at) {
    return Bytes.first(state, at, words, 1);
  }

  @Override
  public int coldest(long[] state, int at, long candidates) {
    int oldest = Integer.MAX_VALUE;
    for (long left = candidates; left != 0; left &= left - 1) {
      int way = Long.numberOfTrailingZeros(left);
      oldest = Math.min(oldest, (Bytes.get(state, at, way) << 8) | way);
    }
    return oldest & 0xff;
  }
}
