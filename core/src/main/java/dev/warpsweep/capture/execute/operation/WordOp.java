package dev.warpsweep.capture.execute.operation;

import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.affine.Strides;
import dev.warpsweep.capture.execute.state.WarpState;
import java.util.Arrays;

/** Computes one register from up to four others, for all lanes in one tight loop. */
public abstract class WordOp extends MicroOp {
  /** Stands in place of a literal for the lanes that execute the operation. */
  static final int EXECUTING_LANES = -1;

  final int a;
  final int b;
  final int c;
  private final int d;
  private final int literal;

  /** {@code literal} gives the mask for {@link #compute}. */
  WordOp(int result, int literal, int... operands) {
    super(withPredicate(operands, literal), result);
    this.literal = literal;
    a = operands[0];
    b = operands[Math.min(1, operands.length - 1)];
    c = operands[Math.min(2, operands.length - 1)];
    d = operands[operands.length - 1];
  }

  /** Fills all lanes of {@code out}, which may be one of the operands. */
  abstract void compute(int[] x, int[] y, int[] z, int[] w, int mask, int[] out);

  /** Narrows the box to where the result is linear in the operands. */
  void keepLinear(WarpState warp, int lanes) {}

  @Override
  public final void run(WarpState warp, int lanes) {
    if (lanes != 0) {
      int[][] rows = warp.rows;
      boolean inPlace = written(warp, lanes) == Lanes.ALL;
      int[] out = inPlace ? rows[writes[0]] : warp.scratch;
      compute(rows[a], rows[b], rows[c], rows[d], mask(warp, lanes), out);
      if (!inPlace) {
        Lanes.copy(out, rows[writes[0]], lanes);
      }
    }
  }

  /** Where the operation is linear, its stride is the difference that one step makes. */
  @Override
  public final void derive(WarpState warp, int lanes) {
    Strides strides = warp.strides;
    if (lanes == 0) {
      return;
    } else if (moving(strides) == 0) {
      strides.clear(writes[0], written(warp, lanes));
      return;
    }
    keepLinear(warp, lanes);
    int[][] rows = warp.rows;
    int mask = mask(warp, lanes);
    compute(rows[a], rows[b], rows[c], rows[d], mask, warp.scratch);
    int dimensions = moving(strides) | strides.dimensionsOf(writes[0]);
    for (int left = dimensions; left != 0; left &= left - 1) {
      int along = Integer.numberOfTrailingZeros(left);
      int[] next = new int[Lanes.COUNT];
      compute(
          stepped(warp, a, along),
          stepped(warp, b, along),
          stepped(warp, c, along),
          stepped(warp, d, along),
          mask,
          next);
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        next[lane] -= warp.scratch[lane];
      }
      strides.set(along, writes[0], written(warp, lanes), next);
    }
  }

  /** A product is linear only while one factor stands still. The one in an inner loop must. */
  final void fixOneFactor(Strides strides, int lanes) {
    int ofA = strides.dimensionsOf(a, lanes);
    int ofB = strides.dimensionsOf(b, lanes);
    strides.box.close(ofA == 0 || ofB == 0 ? 0 : Math.max(ofA, ofB));
  }

  private int mask(WarpState warp, int lanes) {
    return literal == EXECUTING_LANES ? lanes : warp.truth(literal);
  }

  private int moving(Strides strides) {
    return strides.dimensionsOf(a)
        | strides.dimensionsOf(b)
        | strides.dimensionsOf(c)
        | strides.dimensionsOf(d);
  }

  private static int[] stepped(WarpState warp, int register, int dimension) {
    int[] values = warp.rows[register];
    if ((warp.strides.dimensionsOf(register) & (1 << dimension)) != 0) {
      int[] stride = warp.strides.along(dimension, register);
      values = values.clone();
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        values[lane] += stride[lane];
      }
    }
    return values;
  }

  private static int[] withPredicate(int[] operands, int literal) {
    int[] reads = Arrays.copyOf(operands, operands.length + 1);
    reads[operands.length] = Math.max(0, literal) >> 1;
    return reads;
  }
}
