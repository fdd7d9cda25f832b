package dev.warpsweep.model.l1;

/** A map from longs to small ints for one request's worth of keys. Clearing it costs nothing. */
final class SmallMap {
  private static final int BITS = 10;

  private final long[] keys = new long[1 << BITS];

  /** The generation << 16 | the value. */
  private final long[] values = new long[1 << BITS];

  private long generation = 1;

  void clear() {
    generation++;
  }

  /** The key's value, or -1 if it was absent and now has the one given. */
  int putIfAbsent(long key, int value) {
    int slot = (int) ((key * 0x9e3779b97f4a7c15L) >>> (Long.SIZE - BITS));
    for (; values[slot] >>> 16 == generation; slot = (slot + 1) & ((1 << BITS) - 1)) {
      if (keys[slot] == key) {
        return (int) values[slot] & 0xffff;
      }
    }
    keys[slot] = key;
    values[slot] = (generation << 16) | value;
    return -1;
  }
}
