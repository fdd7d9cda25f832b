package dev.warpsweep.model.sm;

import com.carrotsearch.hppc.LongArrayDeque;
import dev.warpsweep.model.common.Sectors;
import dev.warpsweep.model.common.Tally;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.BulkCopy;
import dev.warpsweep.trace.WarpCursor;

/**
 * A queue of the pieces that TMA cuts copies into. Each row is cut on its own at the ends of lines,
 * or for a reduction at the ends of sectors. A piece is a long: from bit 0, whether it is in
 * bounds, its bytes (8 bits) and its address.
 */
final class CopyPieces {
  private static final int ADDRESS_SHIFT = 9;

  private final LongArrayDeque queue = new LongArrayDeque();
  private final int segmentBytes;

  // Of the copy that was added last.
  int addedPieces;
  private int addedRequests;
  long addedBytes;
  long addedSectors;
  private long addedZeroSectors;

  CopyPieces(int segmentShift) {
    segmentBytes = 1 << segmentShift;
  }

  /** Adds the execution of a copy that a cursor is at. Only a load has pieces out of bounds. */
  void add(BulkCopy copy, WarpCursor cursor, Access access) {
    addedPieces = 0;
    addedRequests = 0;
    addedBytes = 0;
    addedSectors = 0;
    addedZeroSectors = 0;
    int unitBytes = access == Access.BULK_REDUCTION ? Sectors.BYTES : segmentBytes;
    copy.rows(
        cursor,
        (address, bytes, inBounds) -> {
          long end = inBounds || access == Access.BULK_LOAD ? address + bytes : address;
          for (long from = address, to; from < end; from = to) {
            to = Math.min(end, (from | (unitBytes - 1)) + 1);
            long piece = (from << ADDRESS_SHIFT) | ((to - from) << 1) | (inBounds ? 1 : 0);
            queue.addLast(piece);
            addedPieces++;
            addedRequests += inBounds ? 1 : 0;
            addedBytes += to - from;
            addedSectors += Integer.bitCount(sectorsOf(piece));
            addedZeroSectors += inBounds ? 0 : Integer.bitCount(sectorsOf(piece));
          }
        });
  }

  /**
   * Counts the copy that was added last: each piece in bounds as a request, and its sectors at each
   * receiver.
   */
  void count(long[] counts, int receivers) {
    counts[Tally.INSTRUCTIONS] += addedRequests;
    counts[Tally.HITS] += receivers * addedZeroSectors;
    counts[Tally.SECTORS] += receivers * addedSectors;
  }

  long take() {
    return queue.removeFirst();
  }

  static boolean isInBounds(long piece) {
    return (piece & 1) != 0;
  }

  static long addressOf(long piece) {
    return piece >> ADDRESS_SHIFT;
  }

  static int bytesOf(long piece) {
    return ((int) piece >> 1) & 0xff;
  }

  /** A mask of the sectors that it touches in its segment. */
  int sectorsOf(long piece) {
    int first = (int) addressOf(piece) & (segmentBytes - 1);
    return (2 << ((first + bytesOf(piece) - 1) >> Sectors.SHIFT)) - (1 << (first >> Sectors.SHIFT));
  }

  /** Half of the mask of its bytes in its segment: 0 for the low half, 1 for the high. */
  long byteMaskOf(long piece, int half) {
    int first = ((int) addressOf(piece) & (segmentBytes - 1)) - half * Long.SIZE;
    return Sectors.byteMask(first, first + bytesOf(piece));
  }
}
