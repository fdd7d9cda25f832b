package dev.warpsweep.capture.instrument.lower;

import com.carrotsearch.hppc.IntArrayList;
import dev.warpsweep.isa.ptx.Grouping;
import dev.warpsweep.trace.LanePattern;
import java.util.Arrays;
import java.util.BitSet;

/**
 * What one warp did in terms of the PTX: the raw log that both back ends fill. Only each lane's own
 * order matters, so a back end may group lanes as it likes.
 */
public final class WarpLog {
  private static final long MIX = 0x9e3779b97f4a7c15L;

  /**
   * Accesses in a row that come again and again, each at a fixed distance from one of a few starts.
   */
  public static final class Batch {
    private final LanePattern[] patterns;
    private final int[] startOf;
    private final long[] distances;
    private final int[] path;
    private final long hash;
    private final long hashFactor;

    /** Each array has an entry for each access. */
    public Batch(int[] sites, LanePattern[] patterns, int[] startOf, long[] distances) {
      this.patterns = patterns;
      this.startOf = startOf;
      this.distances = distances;
      WarpLog alone = new WarpLog(patterns, new BitSet());
      long factor = 1;
      for (int at = 0; at < sites.length; at++) {
        alone.note(~sites[at], patterns[at].mask());
        factor *= MIX;
      }
      path = alone.path.toArray();
      hash = alone.hash;
      hashFactor = factor;
    }
  }

  /** Pairs: a block and its mask, or the complement of a site and the mask of its access. */
  final IntArrayList path = new IntArrayList();

  final GroupLog groups = new GroupLog();

  LanePattern[] patterns = new LanePattern[64];
  long[] bases = new long[64];
  int accesses;
  long hash;
  private final LanePattern[] lastPattern;
  private final BitSet unlogged;

  /**
   * @param lastPattern an entry for each PTX site, shared by the warps of one thread
   * @param unlogged the blocks to leave out of the path
   */
  WarpLog(LanePattern[] lastPattern, BitSet unlogged) {
    this.unlogged = unlogged;
    this.lastPattern = lastPattern;
  }

  /** The lanes in {@code mask} start a PTX block. */
  public void enter(int block, int mask) {
    if (!unlogged.get(block)) {
      note(block, mask);
    }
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
    makeRoom(1);
    patterns[accesses] = pattern;
    bases[accesses++] = base;
    note(~site, pattern.mask());
  }

  /** The same as each of a batch's accesses in turn. */
  public void access(Batch batch, long[] starts) {
    int count = batch.patterns.length;
    makeRoom(count);
    System.arraycopy(batch.patterns, 0, patterns, accesses, count);
    for (int at = 0; at < count; at++) {
      bases[accesses + at] = starts[batch.startOf[at]] + batch.distances[at];
    }
    accesses += count;
    path.add(batch.path);
    hash = hash * batch.hashFactor + batch.hash;
  }

  /** The lanes in {@code mask} come to a grouping, each with its value of the operand. */
  public void group(Grouping grouping, int mask, long[] values) {
    groups.add(grouping, mask, values);
  }

  void clear() {
    groups.clear();
    path.clear();
    accesses = 0;
    hash = 0;
  }

  private void makeRoom(int count) {
    if (accesses + count > bases.length) {
      patterns = Arrays.copyOf(patterns, 2 * (accesses + count));
      bases = Arrays.copyOf(bases, 2 * (accesses + count));
    }
  }

  private void note(int what, int mask) {
    path.add(what);
    path.add(mask);
    hash = hash * MIX + (((long) what << 32) + mask + 1);
  }
}
