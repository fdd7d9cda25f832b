package dev.warpsweep.capture.execute.decode;

import static dev.warpsweep.capture.execute.decode.Expansion.negated;
import static dev.warpsweep.capture.execute.decode.Expansion.require;

import dev.warpsweep.capture.execute.operation.FloatOps;
import dev.warpsweep.capture.execute.state.WarpState;
import dev.warpsweep.isa.FloatFormat;
import dev.warpsweep.isa.Rounding;
import dev.warpsweep.isa.sass.SassOperand;

/** Instructions on two halves or two bfloat16 in one register. */
final class HalfDecoder {
  private static final int SIGNS = 0x80008000;
  private static final int HALF = 0xffff;

  private final Expansion out;
  private final FloatFormat format;
  private final boolean flushes;

  /** Gives the bits of one half of the result. */
  private interface HalfFunction {
    long apply(double a, double b, double c);
  }

  HalfDecoder(Expansion out) {
    this.out = out;
    out.take("MMA");
    format = out.take("BF16_V2") ? FloatFormat.BF16 : FloatFormat.F16;
    flushes = out.take("FTZ");
  }

  void arithmetic(FloatDecoder.Form form) {
    boolean givesFloat = out.take("F32");
    boolean saturates = out.take("SAT");
    boolean relu = out.take("RELU");
    SassOperand destination = out.next();
    int a = read();
    int b = form == FloatDecoder.Form.SUM ? both(1) : read();
    int c = form == FloatDecoder.Form.PRODUCT ? both(-0.0) : read();
    require(!out.hasNext() || (relu && out.nextLiteral() == WarpState.TRUE));
    if (a == out.constant(SIGNS)
        && b == out.zero
        && !givesFloat
        && !saturates
        && !relu
        && !flushes) {
      // Adding -0 * 0 is the assembler's way to load a constant.
      out.result(destination, c);
      return;
    }
    FloatFormat result = givesFloat ? FloatFormat.F32 : format;
    HalfFunction sum =
        (x, y, z) -> {
          long bits = FloatMath.fma(x, y, z, result, Rounding.NEAREST_EVEN);
          double value = result.decode(bits);
          return saturates
              ? result.encode(FloatMath.saturated(value))
              : relu && value <= 0 ? 0 : flushes ? result.flush(bits) : bits;
        };
    out.result(
        destination,
        givesFloat
            ? out.formula((x, y, z) -> sum.apply(half(x, 0), half(y, 0), half(z, 0)), a, b, c)
            : eachHalf(sum, a, b, c));
  }

  void extreme() {
    boolean passesNan = out.take("NAN");
    SassOperand destination = out.next();
    int a = read();
    int b = read();
    int least = out.select(both(1), out.zero, out.nextLiteral());
    out.result(
        destination,
        eachHalf(
            (x, y, isLeast) -> format.encode(FloatMath.extreme(x, y, isLeast != 0, passesNan)),
            a,
            b,
            least));
  }

  /** HSET2 gives all ones, or with BF 1.0, in each half where the comparison holds. */
  void set() {
    long truth = out.take("BF") ? format.encode(1) : HALF;
    int outcomes = FloatDecoder.takeOutcomes(out);
    SassOperand destination = out.next();
    out.result(destination, compare(outcomes, truth));
    require(Combination.take(out) == Combination.AND && out.nextLiteral() == WarpState.TRUE);
  }

  /** HSETP2 sets a predicate for each half, or with H_AND one for both. */
  void setPredicates() {
    boolean joined = out.take("H_AND");
    int outcomes = FloatDecoder.takeOutcomes(out);
    Combination combination = Combination.take(out);
    SassOperand first = out.next();
    SassOperand second = out.next();
    int answers = compare(outcomes, HALF);
    int other = out.nextLiteral();
    int low = negated(out.equal(out.and(answers, HALF), out.zero));
    int high = out.less(answers, out.zero, true);
    if (joined) {
      combination.setBoth(out, first, second, out.both(low, high), other);
    } else {
      out.predicateResult(first, () -> combination.of(out, low, other));
      out.predicateResult(second, () -> combination.of(out, high, other));
    }
  }

  private int compare(int outcomes, long truth) {
    return eachHalf(
        (x, y, z) -> (FloatOps.compare(x, y) & outcomes) == 0 ? 0 : truth,
        read(),
        read(),
        out.zero);
  }

  private int eachHalf(HalfFunction function, int a, int b, int c) {
    return out.formula(
        (x, y, z) ->
            (function.apply(half(x, 0), half(y, 0), half(z, 0)) & HALF)
                | (function.apply(half(x, 1), half(y, 1), half(z, 1)) << Short.SIZE),
        a,
        b,
        c);
  }

  private double half(long word, int which) {
    long bits = (word >> (which * Short.SIZE)) & HALF;
    return format.decode(flushes ? format.flush(bits) : bits);
  }

  /** The next operand. An immediate is written as two numbers. */
  private int read() {
    SassOperand operand = out.next();
    if (operand.kind() == SassOperand.Kind.REAL) {
      require(out.next().kind() == SassOperand.Kind.REAL);
      return out.constant(out.operation.immediateBits());
    }
    int word = out.word(operand, 0);
    int twice = out.constant(0x10001);
    int halves =
        switch (operand.selector()) {
          case "", "H1_H0" -> word;
          case "H0_H0" ->
              word == out.zero ? word : out.multiplyAdd(out.and(word, HALF), twice, out.zero);
          case "H1_H1" ->
              out.multiplyAdd(
                  out.shiftRight(word, out.constant(Short.SIZE), false), twice, out.zero);
          default -> throw new Expansion.NotUnderstood();
        };
    return FloatDecoder.withSign(out, operand, halves, SIGNS);
  }

  private int both(double value) {
    return out.constant((int) format.encode(value) * 0x10001);
  }
}
