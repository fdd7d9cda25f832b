package dev.warpsweep.trace;

/**
 * A shared address in a trace. Its top byte is 0 for the block's own memory, which keeps the blocks
 * of a cluster alike, and else one more than the rank of the block that it leads to.
 */
public final class SharedAddress {
  /** The rank of an address in the block's own memory. */
  public static final int OWN = -1;

  private static final int RANK_SHIFT = 24;

  private SharedAddress() {}

  public static long of(int rank, long offset) {
    return ((rank + 1L) << RANK_SHIFT) | offset;
  }

  public static int rank(long address) {
    return (int) (address >>> RANK_SHIFT) - 1;
  }

  public static int offset(long address) {
    return (int) address & ((1 << RANK_SHIFT) - 1);
  }
}
