package dev.warpsweep.capture.execute.operation;

import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.state.WarpState;

/** The operations on floats that are common enough in what steers to have loops of their own. */
public final class FloatOps {
  /** A comparison is given by the outcomes for which it holds. */
  public static final int LESS = 1;

  public static final int EQUAL = 2;
  public static final int GREATER = 4;
  public static final int UNORDERED = 8;

  private FloatOps() {}

  /** The one outcome of comparing two numbers. */
  public static int compare(double x, double y) {
    return x < y ? LESS : x > y ? GREATER : x == y ? EQUAL : UNORDERED;
  }

  /** a * b + c, rounded once to the nearest. */
  public static final class FusedMultiplyAdd extends WordOp {
    public FusedMultiplyAdd(int result, int a, int b, int c) {
      super(result, WarpState.TRUE, a, b, c);
    }

    @Override
    void compute(int[] x, int[] y, int[] z, int[] w, int mask, int[] out) {
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        float sum =
            Math.fma(
                Float.intBitsToFloat(x[lane]),
                Float.intBitsToFloat(y[lane]),
                Float.intBitsToFloat(z[lane]));
        // A GPU has one NaN, with every bit but the sign set.
        out[lane] = Float.isNaN(sum) ? Integer.MAX_VALUE : Float.floatToRawIntBits(sum);
      }
    }

    @Override
    void keepLinear(WarpState warp, int lanes) {
      for (int register : reads) {
        warp.strides.fix(register, lanes);
      }
    }
  }

  /** Turns a subnormal number into a zero of its sign. */
  public static final class FlushToZero extends WordOp {
    private static final int EXPONENT = 0x7f800000;

    public FlushToZero(int result, int a) {
      super(result, WarpState.TRUE, a);
    }

    @Override
    void compute(int[] x, int[] y, int[] z, int[] w, int mask, int[] out) {
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        out[lane] = (x[lane] & EXPONENT) == 0 ? x[lane] & Integer.MIN_VALUE : x[lane];
      }
    }

    @Override
    void keepLinear(WarpState warp, int lanes) {
      warp.strides.fix(a, lanes);
    }
  }

  /** Sets a predicate where comparing a with b has one of some outcomes. */
  public static final class FloatComparison extends MicroOp {
    private final int outcomes;

    public FloatComparison(int predicate, int a, int b, int outcomes) {
      super(new int[] {a, b}, predicate);
      this.outcomes = outcomes;
    }

    @Override
    public void run(WarpState warp, int lanes) {
      int[] x = warp.rows[reads[0]];
      int[] y = warp.rows[reads[1]];
      int less = 0;
      int greater = 0;
      int equal = 0;
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        float left = Float.intBitsToFloat(x[lane]);
        float right = Float.intBitsToFloat(y[lane]);
        less |= (left < right ? 1 : 0) << lane;
        greater |= (left > right ? 1 : 0) << lane;
        equal |= (left == right ? 1 : 0) << lane;
      }
      int unordered = ~(less | greater | equal);
      warp.setMask(
          writes[0],
          lanes,
          ifWanted(LESS, less)
              | ifWanted(GREATER, greater)
              | ifWanted(EQUAL, equal)
              | ifWanted(UNORDERED, unordered));
    }

    private int ifWanted(int outcome, int lanes) {
      return (outcomes & outcome) == 0 ? 0 : lanes;
    }
  }
}
