package dev.warpsweep.capture.execute.operation;

import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.state.WarpState;

/** Any other function of up to three numbers of one or two words, worked out lane by lane. */
public final class LaneFormula extends MicroOp {
  private final Definition definition;

  /** A number of one word comes with zeros above it. */
  public interface Definition {
    long apply(long a, long b, long c);
  }

  /** {@code operands} has the low and the high word of each of three numbers. */
  public LaneFormula(int[] result, int[] operands, Definition definition) {
    super(operands, result);
    this.definition = definition;
  }

  @Override
  public void run(WarpState warp, int lanes) {
    int[][] rows = warp.rows;
    int[] lowA = rows[reads[0]];
    int[] highA = rows[reads[1]];
    int[] lowB = rows[reads[2]];
    int[] highB = rows[reads[3]];
    int[] lowC = rows[reads[4]];
    int[] highC = rows[reads[5]];
    int[] low = rows[writes[0]];
    int[] high = writes.length > 1 ? rows[writes[1]] : warp.scratch;
    long lastA = 0;
    long lastB = 0;
    long lastC = 0;
    long result = 0;
    for (int left = lanes; left != 0; left &= left - 1) {
      int lane = Lanes.first(left);
      long a = joined(lowA[lane], highA[lane]);
      long b = joined(lowB[lane], highB[lane]);
      long c = joined(lowC[lane], highC[lane]);
      // Neighbouring lanes often hold the same numbers.
      if (left == lanes || a != lastA || b != lastB || c != lastC) {
        result = definition.apply(a, b, c);
        lastA = a;
        lastB = b;
        lastC = c;
      }
      low[lane] = (int) result;
      high[lane] = (int) (result >> Integer.SIZE);
    }
  }

  public static long joined(int low, int high) {
    return ((long) high << Integer.SIZE) | (low & IntegerOps.WORD);
  }
}
