package dev.warpsweep.cache;

import java.util.Arrays;

/**
 * Brings words of several caches into the host's own cache. A tight loop of reads that decide
 * nothing keeps dozens of misses in flight, where the branches of a lookup would take them one at a
 * time.
 */
public final class Warmer {
  private final long[][] states;
  private final int[] cacheOf;
  private final int[] wordOf;
  private int count;

  /** A sum of all that was read, kept so that the reads are. */
  long sum;

  public Warmer(SectoredCache[] caches, int mostWords) {
    states = Arrays.stream(caches).map(cache -> cache.state).toArray(long[][]::new);
    cacheOf = new int[mostWords];
    wordOf = new int[mostWords];
  }

  public void add(int cache, int word) {
    cacheOf[count] = cache;
    wordOf[count++] = word;
  }

  public void fetch() {
    long read = 0;
    for (int at = 0; at < count; at++) {
      read += states[cacheOf[at]][wordOf[at]];
    }
    sum += read;
    count = 0;
  }
}
