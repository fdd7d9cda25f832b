package dev.warpsweep.cache;

/**
 * Tree pseudo-LRU. Bit n of the word is node n of a binary tree over the ways, numbered from 1 at
 * the root, and is set when its upper half was used less recently than its lower.
 */
record TreePlru(int ways) implements Policy {
  @Override
  public int words() {
    return 1;
  }

  @Override
  public void onFill(long[] state, int at, int way) {
    onHit(state, at, way);
  }

  @Override
  public void onHit(long[] state, int at, int way) {
    for (int node = 1, low = 0, high = ways; high - low > 1; ) {
      int middle = (low + high) >>> 1;
      if (way < middle) {
        state[at] |= 1L << node;
        high = middle;
      } else {
        state[at] &= ~(1L << node);
        low = middle;
      }
      node = 2 * node + (way < middle ? 0 : 1);
    }
  }

  @Override
  public int victim(long[] state, int at) {
    int low = 0;
    for (int node = 1, high = ways; high - low > 1; ) {
      int middle = (low + high) >>> 1;
      int upper = (int) (state[at] >>> node) & 1;
      low = upper == 1 ? middle : low;
      high = upper == 1 ? high : middle;
      node = 2 * node + upper;
    }
    return low;
  }
}
