package dev.warpsweep.cache;

/** First in, first out. The word is the way that was filled longest ago. */
record Fifo(int ways) implements Policy {
  @Override
  public int words() {
    return 1;
  }

  @Override
  public void onFill(long[] state, int at, int way) {
    state[at] = way + 1 == ways ? 0 : way + 1;
  }

  @Override
  public void onHit(long[] state, int at, int way) {}

  @Override
  public int victim(long[] state, int at) {
    return (int) state[at];
  }
}
