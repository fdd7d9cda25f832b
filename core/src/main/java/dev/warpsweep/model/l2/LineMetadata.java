package dev.warpsweep.model.l2;

import dev.warpsweep.model.common.Clock;

/**
 * What a slice keeps with each line, packed into a long.
 *
 * <pre>
 * bits  0-23  the {@link Tally} row that last wrote it, counted over all launches
 *      24-31  the sectors that its latest fills bring
 *      32-63  the low bits of the cycle in which they arrive
 * </pre>
 */
final class LineMetadata {
  private static final int FILL_SECTORS_SHIFT = 24;
  private static final int FILL_CYCLE_SHIFT = 32;
  private static final int ROW_MASK = (1 << FILL_SECTORS_SHIFT) - 1;

  /** A line that is not being filled, and that no kernel of the trace wrote. */
  static final long FOREIGN = ROW_MASK;

  /** The cycle wraps round, so a fill that seems further off than this is long past. */
  private static final int LONGEST_FILL_CYCLES = 1 << 22;

  private LineMetadata() {}

  static int fillSectorsOf(long metadata) {
    return (int) metadata >>> FILL_SECTORS_SHIFT;
  }

  /** How long until the line's fills have arrived; 0 if they have. */
  static long fillTicksLeft(long metadata, long time) {
    int cycles = (int) (metadata >>> FILL_CYCLE_SHIFT) - (int) (time >> Clock.SHIFT);
    boolean pending = cycles > 0 && cycles < LONGEST_FILL_CYCLES && fillSectorsOf(metadata) != 0;
    return pending ? (long) cycles << Clock.SHIFT : 0;
  }

  static long withFill(long metadata, long sectors, long arrival) {
    return ((arrival >> Clock.SHIFT) << FILL_CYCLE_SHIFT)
        | (sectors << FILL_SECTORS_SHIFT)
        | (metadata & ROW_MASK);
  }

  static long withWriter(long metadata, int row) {
    return (metadata & ~ROW_MASK) | (row & ROW_MASK);
  }

  /** The writer's row counted from {@code firstRow}; very large if it is an earlier one. */
  static int writerOf(long metadata, int firstRow) {
    return ((int) metadata - firstRow) & ROW_MASK;
  }
}
