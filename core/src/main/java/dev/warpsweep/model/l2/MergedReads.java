package dev.warpsweep.model.l2;

import dev.warpsweep.cache.Spread;

/**
 * The recent reads of each column, which other SMs of the same GPC can join rather than send their
 * own. It is a direct-mapped table, so a read is forgotten once another takes its entry.
 */
final class MergedReads {
  static final long MISS = -1;

  private static final int ENTRIES_PER_COLUMN = 128;

  /**
   * The pipelines of TMA and wgmma fill the queues of L2, and a read must be recalled while it
   * waits there.
   */
  private static final int ENTRIES_PER_COLUMN_IF_PIPELINED = 1024;

  // The words of an entry. The second is when the read is answered, above a byte that counts its
  // readers.
  private static final int KEY = 0;
  private static final int ANSWER = 1;
  private static final int WORDS = 2;

  private final long[] entries;
  private final L2Timing timing;
  private final int entriesPerColumn;

  MergedReads(int columns, L2Timing timing, boolean isPipelined) {
    entriesPerColumn = isPipelined ? ENTRIES_PER_COLUMN_IF_PIPELINED : ENTRIES_PER_COLUMN;
    entries = new long[columns * entriesPerColumn * WORDS];
    this.timing = timing;
  }

  /** Reads can merge only if they have the same key. */
  static long keyOf(long segment, int gpc, int sectors) {
    return (segment << 16) | (gpc << 8) | sectors;
  }

  int entryOf(int column, long key) {
    return WORDS * (column * entriesPerColumn + Spread.below(key, entriesPerColumn));
  }

  /**
   * Joins a read at {@code time} if it can, and returns when that is answered; else {@link #MISS}.
   */
  long join(int entry, long key, int sectorCount, long time) {
    long answer = entries[entry + ANSWER] >> Byte.SIZE;
    long readers = entries[entry + ANSWER] & 0xff;
    if (entries[entry + KEY] != key
        || readers >= timing.mergedReads[sectorCount]
        || time + timing.mergeCloses >= answer) {
      return MISS;
    }
    entries[entry + ANSWER]++;
    return answer;
  }

  void add(int entry, long key, long answer) {
    entries[entry + KEY] = key;
    entries[entry + ANSWER] = (answer << Byte.SIZE) | 1;
  }
}
