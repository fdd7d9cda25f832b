package dev.warpsweep.trace;

import org.jspecify.annotations.Nullable;

/**
 * Reads the executions of one bulk or tensor copy from a cursor. Its sites are, in order:
 *
 * <ol>
 *   <li>a {@linkplain Site#bulk global site} with the first byte's address, or the tensor's base. A
 *       copy between shared memories has none;
 *   <li>operands for the {@linkplain SharedAddress shared address}, the barrier's address and the
 *       multicast mask, which are 0 or empty where the instruction has none;
 *   <li>for {@code UBLK*}, the bytes. For {@code UTMA*}, the map's {@linkplain TensorMap#words
 *       words}, one for each lane; then an operand for each coordinate, innermost first; and for
 *       im2col one more, whose lane i holds offset i.
 * </ol>
 */
public final class BulkCopy {
  private static final int SHARED = 0;
  private static final int BARRIER = 1;
  private static final int MULTICAST = 2;
  private static final int SHAPE = 3;

  /** Takes the rows of a copy. */
  @FunctionalInterface
  public interface RowSink {
    /** A row that is out of bounds reads as zeros and is not written. */
    void row(long address, int bytes, boolean inBounds);
  }

  private record Decoded(LanePattern pattern, long firstWord, TensorMap map) {}

  private final int firstSite;
  private final int firstOperand;
  private final int operands;
  private final boolean isTensor;

  /**
   * The map that was read last. Threads may race for it, as it is immutable and only a shortcut.
   */
  private @Nullable Decoded last;

  public BulkCopy(Instruction instruction, int firstSite) {
    this.firstSite = firstSite;
    firstOperand = firstSite + instruction.memorySites().size();
    operands = instruction.sites().size() - instruction.memorySites().size();
    isTensor = operands > SHAPE + 1;
    if (operands <= SHAPE) {
      throw new IllegalArgumentException(instruction.opcode() + " without its operands");
    }
  }

  /** False where its guard is. Nothing else may then be asked. */
  public boolean runs(WarpCursor cursor) {
    return cursor.pattern(firstOperand + SHAPE).mask() != 0;
  }

  public long sharedAddress(WarpCursor cursor) {
    return operand(cursor, SHARED);
  }

  public long barrierAddress(WarpCursor cursor) {
    return operand(cursor, BARRIER);
  }

  /** A bit for each rank in the cluster that receives the data; 0 for no multicast. */
  public int multicastMask(WarpCursor cursor) {
    return (int) operand(cursor, MULTICAST);
  }

  /** How many bytes a miss in L2 fetches, if the map says so; else 0. */
  public int l2PromotionBytes(WarpCursor cursor) {
    return isTensor ? map(cursor).l2PromotionBytes() : 0;
  }

  public boolean isTensor() {
    return isTensor;
  }

  /** Gives the global rows of the execution that the cursor is at; none if it does not run. */
  public void rows(WarpCursor cursor, RowSink sink) {
    if (!runs(cursor)) {
      return;
    }
    if (!isTensor) {
      sink.row(cursor.base(firstSite), (int) operand(cursor, SHAPE), true);
      return;
    }
    TensorMap map = map(cursor);
    int[] start = new int[map.rank()];
    for (int axis = 0; axis < start.length; axis++) {
      start[axis] = (int) operand(cursor, SHAPE + 1 + axis);
    }
    int[] offsets = new int[map.lowerCorner().size()];
    int site = firstOperand + SHAPE + 1 + start.length;
    for (int axis = 0; axis < offsets.length; axis++) {
      offsets[axis] = (int) (cursor.base(site) + cursor.pattern(site).offsetOfRank(axis));
    }
    map.rows(start, offsets, sink);
  }

  private TensorMap map(WarpCursor cursor) {
    LanePattern pattern = cursor.pattern(firstOperand + SHAPE);
    long firstWord = cursor.base(firstOperand + SHAPE);
    long base = cursor.base(firstSite);
    Decoded known = last;
    if (known == null
        || known.firstWord != firstWord
        || known.map.base() != base
        || !known.pattern.equals(pattern)) {
      long[] words = new long[LanePattern.LANES];
      pattern.addresses(firstWord, words);
      known = new Decoded(pattern, firstWord, TensorMap.of(base, words));
      if (operands != SHAPE + 1 + known.map.rank() + (known.map.isIm2col() ? 1 : 0)) {
        throw new IllegalArgumentException("a tensor copy whose coordinates do not fit its map");
      }
      last = known;
    }
    return known.map;
  }

  private long operand(WarpCursor cursor, int index) {
    return cursor.pattern(firstOperand + index).mask() == 0 ? 0 : cursor.base(firstOperand + index);
  }
}
