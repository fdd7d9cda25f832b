package dev.warpsweep.capture.execute.decode;

import static dev.warpsweep.capture.execute.decode.Expansion.negated;
import static dev.warpsweep.capture.execute.decode.Expansion.require;

import dev.warpsweep.capture.execute.decode.Expansion.Pair;
import dev.warpsweep.capture.execute.operation.BitLogic;
import dev.warpsweep.capture.execute.operation.FloatOps;
import dev.warpsweep.capture.execute.operation.LaneFormula;
import dev.warpsweep.isa.FloatFormat;
import dev.warpsweep.isa.Rounding;
import dev.warpsweep.isa.sass.SassOperand;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** Arithmetic and comparisons on floats and doubles. */
final class FloatDecoder {
  /** Each name stands at the index that is its set of outcomes: see {@link FloatOps#LESS}. */
  private static final String[] RELATIONS =
      "F LT EQ LE GT NE GE NUM NAN LTU EQU LEU GTU NEU GEU T".split(" ");

  private final Expansion out;
  private final FloatFormat format;
  private final boolean flushes;

  /** Which of the operands of a * b + c an instruction has. */
  enum Form {
    SUM,
    PRODUCT,
    FUSED
  }

  FloatDecoder(Expansion out, FloatFormat format) {
    this.out = out;
    this.format = format;
    flushes = out.take("FTZ");
  }

  static Rounding takeRounding(Expansion out) {
    return switch (out.takeOneOf("RN", "RZ", "RM", "RP", "ROUND", "TRUNC", "FLOOR", "CEIL")) {
      case "RZ", "TRUNC" -> Rounding.TOWARD_ZERO;
      case "RM", "FLOOR" -> Rounding.DOWN;
      case "RP", "CEIL" -> Rounding.UP;
      default -> Rounding.NEAREST_EVEN;
    };
  }

  static int takeOutcomes(Expansion out) {
    int outcomes = List.of(RELATIONS).indexOf(out.takeOneOf(RELATIONS));
    require(outcomes >= 0);
    return outcomes;
  }

  /** Applies an operand's bars and minus sign to the sign bits of a word. */
  static int withSign(Expansion out, SassOperand operand, int word, int signBits) {
    if (!operand.absolute() && !operand.negated()) {
      return word;
    }
    OptionalInt fixed = out.valueOf(word);
    int kept = operand.absolute() ? ~signBits : -1;
    int flipped = operand.negated() ? signBits : 0;
    return fixed.isPresent()
        ? out.constant((fixed.getAsInt() & kept) ^ flipped)
        : out.logic(
            word,
            out.constant(kept),
            out.constant(flipped),
            (BitLogic.A & BitLogic.B) ^ BitLogic.C);
  }

  /** An operand of this format. An immediate gives the high word of a double. */
  Pair read(SassOperand operand) {
    require(operand.selector().isEmpty());
    boolean immediate =
        operand.kind() == SassOperand.Kind.REAL || operand.kind() == SassOperand.Kind.INTEGER;
    int top =
        immediate
            ? out.constant(out.operation.immediateBits())
            : out.word(operand, format.isDouble() ? 1 : 0);
    top = withSign(out, operand, top, Integer.MIN_VALUE);
    if (format.isDouble()) {
      return new Pair(immediate ? out.zero : out.word(operand, 0), top);
    }
    return new Pair(flushed(top), out.zero);
  }

  void arithmetic(Form form) {
    Rounding rounding = takeRounding(out);
    boolean saturates = out.take("SAT");
    String scaling = out.takeOneOf("D2", "D4", "D8", "M2", "M4", "M8");
    double factor = scaling.isEmpty() ? 1 : scaling.charAt(1) - '0';
    double scale = scaling.startsWith("D") ? 1 / factor : factor;
    SassOperand destination = out.next();
    Pair a = read(out.next());
    Pair b = form == Form.SUM ? constant(1) : read(out.next());
    // Adding a zero must leave the sign of a product that is zero.
    Pair c =
        form == Form.PRODUCT ? constant(rounding == Rounding.DOWN ? 0.0 : -0.0) : read(out.next());
    Pair result;
    if (!format.isDouble() && rounding == Rounding.NEAREST_EVEN && scaling.isEmpty()) {
      result =
          new Pair(
              out.compute(sum -> new FloatOps.FusedMultiplyAdd(sum, a.low(), b.low(), c.low())),
              out.zero);
    } else {
      result =
          out.formula(
              format.isDouble(),
              (x, y, z) ->
                  FloatMath.fma(
                      format.decode(x) * scale,
                      format.decode(y),
                      format.decode(z),
                      format,
                      rounding),
              a,
              b,
              c);
    }
    if (saturates) {
      result =
          out.formula(
              format.isDouble(),
              (x, y, z) -> format.encode(FloatMath.saturated(format.decode(x))),
              result);
    }
    out.result(destination, new Pair(flushed(result.low()), result.high()), format.isDouble());
  }

  /**
   * FSETP and DSETP. With MIN or MAX, the first result picks a and the second says both are NaN.
   */
  void setPredicates() {
    String extreme = out.takeOneOf("MIN", "MAX");
    int outcomes =
        extreme.isEmpty()
            ? takeOutcomes(out)
            : extreme.equals("MIN") ? FloatOps.LESS : FloatOps.GREATER;
    Combination combination = Combination.take(out);
    SassOperand first = out.next();
    SassOperand second = out.next();
    Pair a = read(out.next());
    Pair b = read(out.next());
    int other = out.nextLiteral();
    int holds = compare(a, b, outcomes);
    if (extreme.isEmpty()) {
      combination.setBoth(out, first, second, holds, other);
    } else {
      int secondIsNan = compare(b, b, FloatOps.UNORDERED);
      int firstIsNan = compare(a, a, FloatOps.UNORDERED);
      out.predicateResult(
          first,
          () ->
              combination.of(
                  out, out.either(holds, out.both(secondIsNan, negated(firstIsNan))), other));
      out.predicateResult(
          second, () -> combination.of(out, out.both(firstIsNan, secondIsNan), other));
    }
  }

  /** FSET gives 1.0 or 0. */
  void set() {
    require(out.take("BF"));
    int outcomes = takeOutcomes(out);
    Combination combination = Combination.take(out);
    SassOperand destination = out.next();
    int holds = compare(read(out.next()), read(out.next()), outcomes);
    out.result(
        destination,
        out.select(constant(1).low(), out.zero, combination.of(out, holds, out.nextLiteral())));
  }

  void select() {
    SassOperand destination = out.next();
    out.result(
        destination, out.select(read(out.next()).low(), read(out.next()).low(), out.nextLiteral()));
  }

  /** FMNMX: the least of its operands where the predicate holds, else the greatest. */
  void extreme(int operands) {
    boolean passesNan = out.take("NAN");
    SassOperand destination = out.next();
    int[] words = IntStream.range(0, operands).map(unused -> read(out.next()).low()).toArray();
    int least = out.select(out.constant(1), out.zero, out.nextLiteral());
    int result = words[0];
    for (int at = 1; at < operands; at++) {
      result =
          out.formula(
              (a, b, isLeast) ->
                  format.encode(
                      FloatMath.extreme(
                          format.decode(a), format.decode(b), isLeast != 0, passesNan)),
              result,
              words[at],
              least);
    }
    out.result(destination, result);
  }

  void checkDivision() {
    out.take("DIVIDE");
    SassOperand destination = out.next();
    int hard =
        out.formula(
            (a, b, c) -> FloatMath.divisionIsHard(a, b) ? 1 : 0,
            read(out.next()).low(),
            read(out.next()).low());
    out.predicateResult(destination, () -> negated(out.equal(hard, out.zero)));
  }

  /** MUFU. Those for doubles take and give only the high word. */
  void function() {
    String name =
        out.takeOneOf("RCP", "RSQ", "SQRT", "EX2", "LG2", "SIN", "COS", "TANH", "RCP64H", "RSQ64H");
    DoubleUnaryOperator function = FloatMath.function(name);
    String narrow = out.takeOneOf("F16", "BF16");
    SassOperand destination = out.next();
    FloatFormat own =
        name.endsWith("64H")
            ? FloatFormat.F64
            : narrow.isEmpty() ? format : ConversionDecoder.formatNamed(narrow);
    int shift = own.isDouble() ? Integer.SIZE : 0;
    int operand =
        narrow.isEmpty()
            ? read(out.next()).low()
            : new ConversionDecoder(out).readNarrow(out.next());
    boolean keepsSubnormals = name.equals("TANH") || narrow.equals("F16");
    LaneFormula.Definition definition =
        (a, b, c) -> {
          long bits =
              own.encode(
                  function.applyAsDouble(own.decode(keepsSubnormals ? a : own.flush(a << shift))));
          return (keepsSubnormals ? bits : own.flush(bits)) >> shift;
        };
    out.result(destination, out.formula(definition, operand));
  }

  /** FADD2, FMUL2 and FFMA2 work on two floats: a pair of registers, or one register twice. */
  void arithmeticOnPairs(Form form) {
    require(takeRounding(out) == Rounding.NEAREST_EVEN);
    SassOperand destination = out.next();
    int[] a = readTwo(out.next());
    int[] b =
        form == Form.SUM ? new int[] {constant(1).low(), constant(1).low()} : readTwo(out.next());
    int[] c =
        form == Form.PRODUCT
            ? new int[] {constant(-0.0).low(), constant(-0.0).low()}
            : readTwo(out.next());
    out.result(
        destination,
        IntStream.range(0, 2)
            .map(
                at ->
                    flushed(
                        out.compute(
                            sum -> new FloatOps.FusedMultiplyAdd(sum, a[at], b[at], c[at]))))
            .toArray());
  }

  private int[] readTwo(SassOperand operand) {
    if (!operand.isRegister()) {
      return new int[] {read(operand).low(), read(operand).low()};
    }
    int[] order =
        switch (operand.selector()) {
          case "F32x2.HI_LO" -> new int[] {0, 1};
          case "F32x2.LO_HI" -> new int[] {1, 0};
          case "F32" -> new int[] {0, 0};
          default -> throw new Expansion.NotUnderstood();
        };
    return Arrays.stream(order)
        .map(word -> flushed(withSign(out, operand, out.word(operand, word), Integer.MIN_VALUE)))
        .toArray();
  }

  private int compare(Pair a, Pair b, int outcomes) {
    if (!format.isDouble()) {
      return out.test(holds -> new FloatOps.FloatComparison(holds, a.low(), b.low(), outcomes));
    }
    Pair outcome =
        out.formula(
            false,
            (x, y, z) -> FloatOps.compare(format.decode(x), format.decode(y)) & outcomes,
            a,
            b);
    return negated(out.equal(outcome.low(), out.zero));
  }

  private int flushed(int word) {
    return flushes && !format.isDouble()
        ? out.compute(result -> new FloatOps.FlushToZero(result, word))
        : word;
  }

  private Pair constant(double value) {
    long bits = format.encode(value);
    return new Pair(
        out.constant((int) bits),
        format.isDouble() ? out.constant((int) (bits >> Integer.SIZE)) : out.zero);
  }
}
