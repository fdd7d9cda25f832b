package dev.warpsweep.capture.lower;

import dev.warpsweep.IntList;
import dev.warpsweep.trace.LanePattern;
import java.util.Arrays;

/**
 * What one warp did in terms of the PTX: the raw log that both back ends fill. Only each lane's own
 * order matters, so a back end may group lanes as it likes.
 */
public final class WarpLog {
  /** Pairs: a block and its mask, or the complement of a site and the mask of its access. */
  final IntList path = new IntList();

  LanePattern[] patterns = new LanePattern[64];
  long[] bases = new long[64];
  int accesses;
  long hash;
  private final LanePattern[] lastPattern;

  /** The warps of one thread share {@code lastPattern}, which has an entry for each PTX site. */
  WarpLog(LanePattern[] lastPattern) {
    this.lastPattern = lastPattern;
  }

  /** The lanes in {@code mask} start a PTX block. */
  public void enter(int block, int mask) {
    note(block, mask);
  }

  /**
   * The lanes in {@code mask} execute a site of the block that each last entered.
   *
   * @param addresses by lane, in the site's own space, or generic, or packed texel coordinates
   */
  public void access(int site, int mask, long[] addresses) {
    if (mask != 0) {
      if (!lastPattern[site].describes(mask, addresses)) {
        lastPattern[site] = LanePattern.of(mask, addresses);
      }
      access(site, lastPattern[site], addresses[Integer.numberOfTrailingZeros(mask)]);
    }
  }

  /** The same for a known pattern that is not empty. It is fastest when the object is reused. */
  public void access(int site, LanePattern pattern, long base) {
    if (accesses == bases.length) {
      patterns = Arrays.copyOf(patterns, 2 * accesses);
      bases = Arrays.copyOf(bases, 2 * accesses);
    }
    patterns[accesses] = pattern;
    bases[accesses++] = base;
    note(~site, pattern.mask());
  }

  void clear() {
    path.clear();
    accesses = 0;
    hash = 0;
  }

  private void note(int what, int mask) {
    path.add(what);
    path.add(mask);
    hash = hash * 0x9e3779b97f4a7c15L + (((long) what << 32) + mask + 1);
  }
}
