package dev.warpsweep.cache;

import java.util.stream.LongStream;

/**
 * The tags of a set-associative cache whose lines are valid and dirty by the 32-byte sector. A
 * lookup leaves a cursor on its line, which the other methods work on.
 *
 * <p>All of a set lies together in one array, since a replay is bound by the host's own cache
 * misses:
 *
 * <pre>a byte of each way's hash, 0 if empty | the policy's words | a mask of dirty ways |
 * for each way: line << 16 | dirty sectors << 8 | valid sectors, and a word for the owner</pre>
 */
public final class SectoredCache {
  public static final int MAX_WAYS = 64;
  public static final int MAX_LINE_BYTES = 256;

  private static final int HOST_LINE_WORDS = 8;

  private final int ways;
  private final int hashWords;
  private final int dirtyWord;
  private final int setWords;
  private final Spread sets;
  private final Policy policy;
  final long[] state;

  private int set;
  private int way;
  private int entry;

  public SectoredCache(int setCount, int ways, Replacement replacement) {
    this.ways = ways;
    sets = new Spread(setCount);
    policy = replacement.forWays(ways);
    hashWords = Bytes.wordsFor(ways) + 1 & -2;
    dirtyWord = hashWords + policy.words();
    setWords = dirtyWord + 1 + 2 * ways;
    state = new long[Math.multiplyExact(setCount, setWords)];
  }

  /** Puts the cursor on a line, or, if it is absent, on its set. It does not count as a use. */
  public boolean find(int setIndex, long line) {
    set = setIndex * setWords;
    long hashes = Bytes.ONES * hashOf(line);
    int word = 0;
    // Sixteen ways at a time, so that the usual caches need no second turn of this loop.
    do {
      long like =
          Bytes.maybeZero(state[set + word] ^ hashes) >>> 7
              | Bytes.maybeZero(state[set + word + 1] ^ hashes) >>> 6;
      for (; like != 0; like &= like - 1) {
        int bit = Long.numberOfTrailingZeros(like);
        moveTo(word + (bit & 1) << 3 | bit >> 3);
        if (state[entry] >>> 16 == line) {
          return true;
        }
      }
      word += 2;
    } while (word != hashWords);
    return false;
  }

  /** For a {@link Warmer}: the first word of a set's head. */
  public int headStart(int setIndex) {
    return setIndex * setWords;
  }

  public int headEnd(int setIndex) {
    return setIndex * setWords + dirtyWord;
  }

  /**
   * For a {@link Warmer}, once the head is there: the way that most likely holds a line, or will.
   */
  public int likelyEntry(int setIndex, long line) {
    int head = headStart(setIndex);
    int likely = Bytes.first(state, head, hashWords, hashOf(line));
    if (likely < 0) {
      boolean full = Bytes.get(state, head, ways - 1) != 0;
      likely =
          full
              ? policy.likelyVictim(state, head + hashWords)
              : Bytes.first(state, head, hashWords, 0);
    }
    return head + dirtyWord + 1 + 2 * likely;
  }

  /** Has the host fetch the whole cache, which is quicker than missing on a dozen of its sets. */
  public long fetchAll() {
    long sum = 0;
    for (int at = 0; at < state.length; at += HOST_LINE_WORDS) {
      sum += state[at];
    }
    return sum;
  }

  public void touch() {
    policy.onHit(state, set + hashWords, way);
  }

  /**
   * After a failed {@link #find}, puts the cursor on the way to be given up, which may be empty.
   */
  public void chooseVictim() {
    boolean full = Bytes.get(state, set, ways - 1) != 0;
    moveTo(full ? policy.victim(state, set + hashWords) : Bytes.first(state, set, hashWords, 0));
  }

  /**
   * Gives the way under the cursor to a line with no valid sector. Its dirty sectors must have been
   * cleaned.
   *
   * @param evictFirst whether the line takes over the standing of the one that it replaces
   */
  public void replace(long line, boolean evictFirst) {
    if (!evictFirst || Bytes.get(state, set, way) == 0) {
      policy.onFill(state, set + hashWords, way);
    }
    Bytes.set(state, set, way, hashOf(line));
    state[entry] = line << 16;
    state[entry + 1] = 0;
  }

  /**
   * Finds a line or brings it in, as a cache that holds nothing dirty does. Returns its sectors.
   */
  public int use(long line, boolean evictFirst) {
    if (!find(setOf(line), line)) {
      chooseVictim();
      replace(line, evictFirst);
      return 0;
    }
    if (!evictFirst) {
      touch();
    }
    return valid();
  }

  /** Every line held: its number << 1 | whether any of it is dirty. */
  public long[] lines() {
    LongStream.Builder lines = LongStream.builder();
    for (set = 0; set < state.length; set += setWords) {
      for (int each = 0; each < ways && Bytes.get(state, set, each) != 0; each++) {
        moveTo(each);
        lines.add(line() << 1 | (dirty() == 0 ? 0 : 1));
      }
    }
    return lines.build().toArray();
  }

  public int setOf(long line) {
    return sets.placeOf(line);
  }

  public long line() {
    return state[entry] >>> 16;
  }

  public int valid() {
    return (int) state[entry] & 0xff;
  }

  public void validate(int sectors) {
    state[entry] |= sectors;
  }

  public int dirty() {
    return (int) state[entry] >> 8 & 0xff;
  }

  public void soil(int sectors) {
    state[entry] |= (long) sectors << 8;
    state[set + dirtyWord] |= 1L << way;
  }

  public void clean() {
    state[entry] &= ~0xff00L;
    state[set + dirtyWord] &= ~(1L << way);
  }

  /** If the set has more dirty lines than {@code limit}, puts the cursor on the coldest of them. */
  public boolean findDirtyBeyond(int limit) {
    long dirtyWays = state[set + dirtyWord];
    if (Long.bitCount(dirtyWays) <= limit) {
      return false;
    }
    moveTo(policy.coldest(state, set + hashWords, dirtyWays));
    return true;
  }

  /** A word that the cache's owner keeps with the line. It starts as 0. */
  public long note() {
    return state[entry + 1];
  }

  public void note(long word) {
    state[entry + 1] = word;
  }

  private void moveTo(int newWay) {
    way = newWay;
    entry = set + dirtyWord + 1 + 2 * newWay;
  }

  /** Never 0 or 1, which an empty way could be taken for. */
  private static int hashOf(long line) {
    return Math.max(2, (int) (line * 0xd6e8feb86659fd93L >>> 56));
  }
}
