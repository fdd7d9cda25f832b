package dev.warpsweep.cache;

/** Arithmetic on the eight bytes of a long at once, with a byte for each way. */
final class Bytes {
  static final long ONES = 0x0101010101010101L;
  static final long TOPS = 0x8080808080808080L;

  private Bytes() {}

  static int wordsFor(int ways) {
    return (ways + 7) >> 3;
  }

  static int get(long[] state, int at, int way) {
    return (int) (state[at + (way >> 3)] >>> (way << 3)) & 0xff;
  }

  static void set(long[] state, int at, int way, int value) {
    int word = at + (way >> 3);
    state[word] = (state[word] & ~(0xffL << (way << 3))) | ((long) value << (way << 3));
  }

  /** The top bit of each byte that is 0, and of each 1 that follows such a byte. */
  static long maybeZero(long word) {
    return (word - ONES) & ~word & TOPS;
  }

  /** The first way whose byte equals {@code value}, or -1. */
  static int first(long[] state, int at, int words, int value) {
    for (int word = 0; word < words; word++) {
      long found = maybeZero(state[at + word] ^ (ONES * value));
      if (found != 0) {
        return (word << 3) | (Long.numberOfTrailingZeros(found) >> 3);
      }
    }
    return -1;
  }
}
