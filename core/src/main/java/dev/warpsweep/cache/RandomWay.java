package dev.warpsweep.cache;

/**
 * Any way. Each set has a generator of its own, so the order in which sets are used is no matter.
 */
record RandomWay(int ways) implements Policy {
  @Override
  public int words() {
    return 1;
  }

  @Override
  public void onFill(long[] state, int at, int way) {}

  @Override
  public void onHit(long[] state, int at, int way) {}

  @Override
  public int victim(long[] state, int at) {
    return Spread.below(++state[at] + ((long) at << 32), ways);
  }
}
