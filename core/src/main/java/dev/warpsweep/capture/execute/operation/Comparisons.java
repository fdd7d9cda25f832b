package dev.warpsweep.capture.execute.operation;

import dev.warpsweep.capture.execute.affine.IndexBox;
import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.affine.Strides;
import dev.warpsweep.capture.execute.state.WarpState;

/** Operations that set a predicate. Each keeps the box to where its answer stays the same. */
public final class Comparisons {
  private static final long WORD = IntegerOps.WORD;

  private Comparisons() {}

  /** a < b. */
  public static final class Less extends MicroOp {
    private final long valueMask;

    public Less(int predicate, int a, int b, boolean signed) {
      super(new int[] {a, b}, predicate);
      valueMask = signed ? -1L : WORD;
    }

    public boolean isSigned() {
      return valueMask < 0;
    }

    @Override
    public void run(WarpState warp, int lanes) {
      int[] x = warp.rows[reads[0]];
      int[] y = warp.rows[reads[1]];
      int truth = 0;
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        truth |= (int) (((x[lane] & valueMask) - (y[lane] & valueMask)) >>> 63) << lane;
      }
      warp.setMask(writes[0], lanes, truth);
    }

    @Override
    public void derive(WarpState warp, int lanes) {
      Strides strides = warp.strides;
      int[] x = warp.rows[reads[0]];
      int[] y = warp.rows[reads[1]];
      strides.keepFromWrapping(reads[0], x, lanes, valueMask < 0);
      strides.keepFromWrapping(reads[1], y, lanes, valueMask < 0);
      for (int left = moving(this, warp, lanes); left != 0; left &= left - 1) {
        int lane = Lanes.first(left);
        long difference = (x[lane] & valueMask) - (y[lane] & valueMask);
        strides.slopes(reads[0], lane, 1);
        keepSign(strides.box, strides.plus(reads[1], lane, -1), difference);
      }
    }
  }

  /** a == b. */
  public static final class Equal extends MicroOp {
    public Equal(int predicate, int a, int b) {
      super(new int[] {a, b}, predicate);
    }

    @Override
    public void run(WarpState warp, int lanes) {
      int[] x = warp.rows[reads[0]];
      int[] y = warp.rows[reads[1]];
      int truth = 0;
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        truth |= (int) ((((x[lane] ^ y[lane]) & WORD) - 1) >>> 63) << lane;
      }
      warp.setMask(writes[0], lanes, truth);
    }

    @Override
    public void derive(WarpState warp, int lanes) {
      Strides strides = warp.strides;
      for (int left = moving(this, warp, lanes); left != 0; left &= left - 1) {
        int lane = Lanes.first(left);
        long difference = (warp.rows[reads[0]][lane] - warp.rows[reads[1]][lane]) & WORD;
        strides.slopes(reads[0], lane, 1);
        long[] slopes = strides.plus(reads[1], lane, -1);
        strides.box.limit(
            slopes, Math.max(0, difference - 1), difference == 0 ? 0 : WORD - difference);
      }
    }
  }

  /** Whether the sum of some unsigned words carries at least {@code times} into the next word. */
  public static final class Carry extends MicroOp {
    private final long threshold;

    public Carry(int predicate, int[] terms, int times) {
      super(terms, predicate);
      threshold = (long) times << Integer.SIZE;
    }

    @Override
    public void run(WarpState warp, int lanes) {
      int truth = 0;
      if (reads.length == 2) {
        int[] x = warp.rows[reads[0]];
        int[] y = warp.rows[reads[1]];
        for (int lane = 0; lane < Lanes.COUNT; lane++) {
          truth |= (int) ((threshold - 1 - (x[lane] & WORD) - (y[lane] & WORD)) >>> 63) << lane;
        }
      } else {
        for (int lane = 0; lane < Lanes.COUNT; lane++) {
          truth |= sum(warp, lane) >= threshold ? 1 << lane : 0;
        }
      }
      warp.setMask(writes[0], lanes, truth);
    }

    @Override
    public void derive(WarpState warp, int lanes) {
      Strides strides = warp.strides;
      for (int term : reads) {
        strides.keepFromWrapping(term, warp.rows[term], lanes, false);
      }
      for (int left = moving(this, warp, lanes); left != 0; left &= left - 1) {
        int lane = Lanes.first(left);
        long[] slopes = strides.slopes(reads[0], lane, 0);
        for (int term : reads) {
          strides.plus(term, lane, 1);
        }
        keepSign(strides.box, slopes, sum(warp, lane) - threshold);
      }
    }

    private long sum(WarpState warp, int lane) {
      long sum = 0;
      for (int term : reads) {
        sum += warp.rows[term][lane] & WORD;
      }
      return sum;
    }
  }

  /** Any function of three literals, given by a table as for {@link BitLogic}. */
  public static final class PredicateLogic extends MicroOp {
    private final int a;
    private final int b;
    private final int c;
    private final int table;

    public PredicateLogic(int predicate, int a, int b, int c, int table) {
      super(new int[] {a >> 1, b >> 1, c >> 1}, predicate);
      this.a = a;
      this.b = b;
      this.c = c;
      this.table = table;
    }

    @Override
    public void run(WarpState warp, int lanes) {
      warp.setMask(
          writes[0], lanes, BitLogic.apply(table, warp.truth(a), warp.truth(b), warp.truth(c)));
    }
  }

  /** The lanes to look at: none if no operand moves. */
  private static int moving(MicroOp comparison, WarpState warp, int lanes) {
    int dimensions = 0;
    for (int register : comparison.reads) {
      dimensions |= warp.strides.dimensionsOf(register);
    }
    return dimensions == 0 ? 0 : lanes;
  }

  /** Keeps a negative value negative, and any other from becoming so. */
  private static void keepSign(IndexBox box, long[] slopes, long value) {
    box.limit(slopes, value < 0 ? Long.MAX_VALUE : value, value < 0 ? -1 - value : Long.MAX_VALUE);
  }
}
