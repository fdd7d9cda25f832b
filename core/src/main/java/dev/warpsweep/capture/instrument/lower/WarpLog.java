package dev.warpsweep.capture.instrument.lower;

import com.carrotsearch.hppc.IntArrayList;
import dev.warpsweep.trace.LanePattern;
import java.util.Arrays;

/**
 * What one warp did in terms of the PTX. Only each lane's own order matters: the instrumented
 * kernel's lanes do not run together where the real one's do.
 */
public final class WarpLog {
  private static final long MIX = 0x9e3779b97f4a7c15L;

  /** Pairs: a block and its mask, or the complement of a site and the mask of its access. */
  final IntArrayList path = new IntArrayList();

  /** Of {@link #path}. */
  long hash;

  // The accesses, by number.
  LanePattern[] patterns = new LanePattern[64];
  long[] bases = new long[64];

  private final Lowering lowering;
  private final LanePattern[] lastPattern;
  private int accesses;
  private int lanes;

  WarpLog(Lowering lowering) {
    this.lowering = lowering;
    lastPattern = new LanePattern[lowering.ptx.sites().size()];
    Arrays.fill(lastPattern, LanePattern.EMPTY);
  }

  /** The lanes in {@code mask} start a PTX block. */
  public void enter(int block, int mask) {
    if (block == 0 || lowering.loggedBlocks.get(block)) {
      note(block, mask);
    }
  }

  /**
   * Some lanes execute a site of the block that each last entered.
   *
   * @param addresses by lane: in the site's own space, generic, or packed texel coordinates
   */
  public void access(int site, int mask, long[] addresses) {
    if (!lastPattern[site].describes(mask, addresses)) {
      lastPattern[site] = LanePattern.of(mask, addresses);
    }
    access(site, lastPattern[site], addresses[Integer.numberOfTrailingZeros(mask)]);
  }

  /** The same for a known pattern. It is fastest when the object is reused. */
  public void access(int site, LanePattern pattern, long base) {
    if (!lowering.boundSites.get(site)) {
      return;
    } else if (accesses == bases.length) {
      patterns = Arrays.copyOf(patterns, 2 * accesses);
      bases = Arrays.copyOf(bases, 2 * accesses);
    }
    patterns[accesses] = pattern;
    bases[accesses++] = base;
    note(~site, pattern.mask());
  }

  /** Splits the warp into sets of lanes that every entry has all of or none of. */
  int[] laneGroups() {
    IntArrayList groups = IntArrayList.from(lanes);
    for (int at = 1; at < path.size() && groups.size() < LanePattern.LANES; at += 2) {
      int mask = path.get(at);
      for (int group = groups.size() - 1; group >= 0; group--) {
        int inside = groups.get(group) & mask;
        if (inside != 0 && inside != groups.get(group)) {
          groups.add(groups.get(group) & ~mask);
          groups.set(group, inside);
        }
      }
    }
    return groups.toArray();
  }

  void clear() {
    path.clear();
    accesses = 0;
    lanes = 0;
    hash = 0;
  }

  private void note(int what, int mask) {
    path.add(what, mask);
    lanes |= mask;
    hash = hash * MIX + (((long) what << Integer.SIZE) + mask + 1);
  }
}
