package dev.warpsweep.cache;

/**
 * Static re-reference interval prediction with two bits (Jaleel et al., ISCA 2010). They say how
 * far off a way's next use is thought to be: 0 after a hit, 2 after a fill, and 3 to be given up.
 * The first word has each way's high bit, and the second its low.
 */
record Srrip(int ways) implements Policy {
  @Override
  public int words() {
    return 2;
  }

  @Override
  public void onFill(long[] state, int at, int way) {
    state[at] |= 1L << way;
    state[at + 1] &= ~(1L << way);
  }

  @Override
  public void onHit(long[] state, int at, int way) {
    state[at] &= ~(1L << way);
    state[at + 1] &= ~(1L << way);
  }

  @Override
  public int victim(long[] state, int at) {
    while ((state[at] & state[at + 1]) == 0) {
      state[at] |= state[at + 1];
      state[at + 1] ^= -1L >>> -ways;
    }
    return Long.numberOfTrailingZeros(state[at] & state[at + 1]);
  }

  @Override
  public int coldest(long[] state, int at, long candidates) {
    long far = (candidates & state[at]) == 0 ? candidates : candidates & state[at];
    return Long.numberOfTrailingZeros((far & state[at + 1]) == 0 ? far : far & state[at + 1]);
  }
}
