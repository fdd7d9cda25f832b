package dev.warpsweep.cache;

/**
 * Static re-reference interval prediction with two bits (Jaleel et al., ISCA 2010). A way's byte is
 * how far off its next use is thought to be.
 */
record Srrip(int ways) implements Policy {
  private static final int DISTANT = 3;

  @Override
  public int words() {
    return Bytes.wordsFor(ways);
  }

  @Override
  public void onFill(long[] state, int at, int way) {
    Bytes.set(state, at, way, DISTANT - 1);
  }

  @Override
  public void onHit(long[] state, int at, int way) {
    Bytes.set(state, at, way, 0);
  }

  @Override
  public int victim(long[] state, int at) {
    int victim;
    while ((victim = Bytes.first(state, at, words(), DISTANT)) < 0) {
      for (int word = 0; word < words(); word++) {
        state[at + word] += Bytes.ONES >>> 8 * Math.max(0, 8 * word + 8 - ways);
      }
    }
    return victim;
  }
}
