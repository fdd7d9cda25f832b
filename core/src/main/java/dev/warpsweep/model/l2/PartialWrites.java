package dev.warpsweep.model.l2;

import dev.warpsweep.model.common.Sectors;
import java.util.Arrays;

/**
 * The bytes written so far of a slice's partly written segments. Each set has room for the masks of
 * two segments. A record of this class is an index into one flat array, where the newer of a set's
 * two comes first.
 */
final class PartialWrites {
  static final int ABSENT = -1;

  // The words of a record. A key of 0 marks an empty one.
  private static final int KEY = 0;
  private static final int LOW_BYTES = 1;
  private static final int HIGH_BYTES = 2;
  private static final int WORDS = 3;

  /** A key is the line, above the number of the segment's first sector in it, plus 1. */
  private static final int SECTOR_BITS = 3;

  private final long[] records;

  PartialWrites(int sets) {
    records = new long[sets * 2 * WORDS];
  }

  /** The record of a segment, or {@link #ABSENT}. */
  int find(int set, long line, int firstSector) {
    long key = keyOf(line, firstSector);
    if (records[older(set) + KEY] == key) {
      return older(set);
    }
    return records[newer(set) + KEY] == key ? newer(set) : ABSENT;
  }

  /** The line whose mask the next {@link #add} to a set gives up; negative if there is room. */
  long victimLine(int set) {
    return (records[older(set) + KEY] - 1) >> SECTOR_BITS;
  }

  /** Starts a record with no bytes, and returns it. */
  int add(int set, long line, int firstSector) {
    int record = newer(set);
    for (int word = 0; word < WORDS; word++) {
      records[older(set) + word] = records[record + word];
      records[record + word] = 0;
    }
    records[record + KEY] = keyOf(line, firstSector);
    return record;
  }

  /** Adds bytes to a record, and returns the sectors of its segment that are now whole. */
  int merge(int record, long lowBytes, long highBytes) {
    records[record + LOW_BYTES] |= lowBytes;
    records[record + HIGH_BYTES] |= highBytes;
    return Sectors.whole(records[record + LOW_BYTES], records[record + HIGH_BYTES]);
  }

  boolean isEmpty() {
    return Arrays.stream(records).allMatch(word -> word == 0);
  }

  private static long keyOf(long line, int firstSector) {
    return ((line << SECTOR_BITS) | firstSector) + 1;
  }

  private static int newer(int set) {
    return set * 2 * WORDS;
  }

  private static int older(int set) {
    return newer(set) + WORDS;
  }
}
