package dev.warpsweep.capture.execute.operation;

import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.affine.Strides;
import dev.warpsweep.capture.execute.state.WarpState;
import java.util.OptionalInt;
import java.util.function.IntFunction;

/** Any function of three bits, applied to each bit of three words, as {@code LOP3} does. */
public final class BitLogic extends WordOp {
  /** A truth table is the function applied to these three. */
  public static final int A = 0xf0;

  public static final int B = 0xcc;
  public static final int C = 0xaa;

  private final int table;

  public BitLogic(int result, int a, int b, int c, int table) {
    super(result, WarpState.TRUE, a, b, c);
    this.table = table & 0xff;
  }

  /** Whether it is the exclusive or of its first two operands. */
  public boolean isXor() {
    return table == (A ^ B);
  }

  static int apply(int table, int x, int y, int z) {
    int ifBoth = choose(z, entry(table, 7), entry(table, 6));
    int ifOnlyX = choose(z, entry(table, 5), entry(table, 4));
    int ifOnlyY = choose(z, entry(table, 3), entry(table, 2));
    int ifNeither = choose(z, entry(table, 1), entry(table, 0));
    return choose(x, choose(y, ifBoth, ifOnlyX), choose(y, ifOnlyY, ifNeither));
  }

  @Override
  void compute(int[] x, int[] y, int[] z, int[] w, int mask, int[] out) {
    int function = table;
    if (function == (A & B)) {
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        out[lane] = x[lane] & y[lane];
      }
    } else if (function == (A ^ B)) {
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        out[lane] = x[lane] ^ y[lane];
      }
    } else {
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        out[lane] = apply(function, x[lane], y[lane], z[lane]);
      }
    }
  }

  /**
   * Each bit of the result keeps, inverts or ignores the bit of the one operand that moves there.
   * So the result is linear while that operand's fields are, between the bits where this changes.
   */
  @Override
  void keepLinear(WarpState warp, int lanes) {
    Strides strides = warp.strides;
    int[] operands = {a, b, c};
    int[] words = new int[operands.length];
    int[] lowestMoving = new int[operands.length];
    for (int left = lanes; left != 0; left &= left - 1) {
      int lane = Lanes.first(left);
      for (int at = 0; at < operands.length; at++) {
        words[at] = warp.rows[operands[at]][lane];
        long any = 0;
        for (long slope : strides.slopes(operands[at], lane, 1)) {
          any |= slope;
        }
        lowestMoving[at] = Integer.numberOfTrailingZeros((int) any);
      }
      for (int at = 0; at < operands.length; at++) {
        if (lowestMoving[at] < Integer.SIZE) {
          keepFieldsLinear(strides, operands[at], lane, words, at, bitsOwnedBy(at, lowestMoving));
        }
      }
    }
  }

  /** An operand may move only below the lowest bit at which the next one does. */
  private static int bitsOwnedBy(int operand, int[] lowestMoving) {
    int bits = Integer.SIZE;
    for (int other = 0; other < lowestMoving.length; other++) {
      boolean above =
          lowestMoving[other] > lowestMoving[operand]
              || (lowestMoving[other] == lowestMoving[operand] && other < operand);
      bits = above ? Math.min(bits, lowestMoving[other]) : bits;
    }
    return bits;
  }

  private void keepFieldsLinear(
      Strides strides, int register, int lane, int[] words, int at, int bits) {
    int word = words[at];
    long owned = (1L << bits) - 1;
    if (bits < Integer.SIZE) {
      strides.box.limit(strides.slopes(register, lane, 1), word & owned, ~word & owned);
    }
    words[at] = 0;
    int ofZeros = apply(table, words[0], words[1], words[2]);
    words[at] = -1;
    int ofOnes = apply(table, words[0], words[1], words[2]);
    words[at] = word;
    int kept = ofOnes & ~ofZeros;
    int inverted = ofZeros & ~ofOnes;
    int edges = ((kept ^ (kept << 1)) | (inverted ^ (inverted << 1))) & (int) owned & ~1;
    for (; edges != 0; edges &= edges - 1) {
      strides.keepLowBitsLinear(
          word, strides.slopes(register, lane, 1), Integer.numberOfTrailingZeros(edges));
    }
  }

  @Override
  public int bitsRead(int at, int resultBits, IntFunction<OptionalInt> constants) {
    int[] words = new int[3];
    int matter = at < words.length ? 0 : -1;
    for (int others = 0; at < words.length && others < 1 << words.length; others++) {
      for (int each = 0; each < words.length; each++) {
        words[each] = constants.apply(reads[each]).orElse(entry(others, each));
      }
      int before = apply(table, words[0], words[1], words[2]);
      words[at] = ~words[at];
      matter |= before ^ apply(table, words[0], words[1], words[2]);
    }
    return matter & resultBits;
  }

  private static int entry(int table, int index) {
    return -((table >> index) & 1);
  }

  private static int choose(int selector, int ifSet, int ifClear) {
    return ifClear ^ (selector & (ifSet ^ ifClear));
  }
}
