package dev.warpsweep.trace;

/**
 * The layout of generic addresses during capture. Shared, local and constant memory each show in a
 * window of 4 GiB; all else is global. A stored trace has no generic addresses.
 */
public final class Generic {
  public static final long SHARED_WINDOW = 1L << 32;
  public static final long LOCAL_WINDOW = 2L << 32;
  public static final long CONSTANT_WINDOW = 3L << 32;

  private Generic() {}

  public static Space spaceOf(long address) {
    long window = address & -1L << 32;
    if (window == SHARED_WINDOW) {
      return Space.SHARED;
    }
    if (window == LOCAL_WINDOW) {
      return Space.LOCAL;
    }
    return window == CONSTANT_WINDOW ? Space.CONSTANT : Space.GLOBAL;
  }

  /** The address within its own space. */
  public static long inSpace(long address) {
    return spaceOf(address) == Space.GLOBAL ? address : address & 0xffffffffL;
  }
}
