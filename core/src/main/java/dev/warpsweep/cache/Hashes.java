package dev.warpsweep.cache;

/**
 * A byte for each way of a set, 0 while the way is empty, that rules out most lines without reading
 * their tags. A pair of longs holds those of 16 ways: the even ways in one, the odd in the other.
 */
final class Hashes {
  static final int WAYS = 16;

  private Hashes() {}

  static int wordsFor(int ways) {
    return (ways + WAYS - 1) / WAYS * 2;
  }

  /**
   * The hash of the lines of a {@link Spread}'s round. Rounds that are close together never share
   * one. It is never 0 or 1, which an empty way could be taken for.
   */
  static int of(long round) {
    return Math.max(2, (int) ((round * Spread.GOLDEN) >>> 56));
  }

  /** Of the 16 ways whose pair is at {@code at}, those that may have a hash. */
  static long matches(long[] state, int at, int hash) {
    long all = Bytes.ONES * hash;
    return Bytes.maybeZero(state[at + 1] ^ all) | (Bytes.maybeZero(state[at] ^ all) >>> 4);
  }

  static int firstWay(long matches) {
    return Long.numberOfTrailingZeros(matches) >> 2;
  }

  /** Of a set that is not full. */
  static int firstEmpty(long[] state, int at) {
    int first = 0;
    while (get(state, at, first + WAYS - 1) != 0) {
      first += WAYS;
    }
    return first + firstWay(matches(state, at + wordsFor(first), 0));
  }

  static int get(long[] state, int at, int way) {
    return (int) (state[wordOf(at, way)] >>> shiftOf(way)) & 0xff;
  }

  static void set(long[] state, int at, int way, int hash) {
    int word = wordOf(at, way);
    state[word] = (state[word] & ~(0xffL << shiftOf(way))) | ((long) hash << shiftOf(way));
  }

  private static int wordOf(int at, int way) {
    return at + ((way >> 4) << 1) + (way & 1);
  }

  private static int shiftOf(int way) {
    return (way & 14) << 2;
  }
}
