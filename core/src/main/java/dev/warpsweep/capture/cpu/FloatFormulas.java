package dev.warpsweep.capture.cpu;

import dev.warpsweep.isa.FloatFormat;
import dev.warpsweep.isa.Rounding;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.ptx.PtxType;
import java.math.BigDecimal;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;

/** Floating-point arithmetic and comparisons. Approximate instructions give the nearest value. */
final class FloatFormulas {
  private static final double LOG_2 = StrictMath.log(2);

  private FloatFormulas() {}

  /** The formula of {@code opcode} with the modifiers of an instruction. */
  static Formula of(String opcode, PtxInstruction at) {
    PtxType type = at.type(0);
    FloatFormat format = PtxFloats.format(type);
    Formula.Lane lane = limited(at, format, flushing(at, format, true, plain(opcode, at, format)));
    Formula formula = Formula.of(opcode + " " + at.name(), Width.of(type.element()), lane);
    return type.isPacked() ? BitFormulas.onHalves(formula) : formula;
  }

  static Formula comparison(String relation, PtxInstruction at, PtxType type) {
    FloatFormat format = PtxFloats.format(type);
    String ordered = relation.substring(0, 2);
    int ifLess = Set.of("lt", "le", "ne", "nu").contains(ordered) ? 1 : 0;
    int ifEqual = Set.of("eq", "le", "ge", "nu").contains(ordered) ? 1 : 0;
    int ifGreater = Set.of("gt", "ge", "ne", "nu").contains(ordered) ? 1 : 0;
    int ifUnordered = relation.endsWith("u") || relation.equals("nan") ? 1 : 0;
    Formula.Lane lane =
        (a, b, c) -> {
          double x = format.decode(a);
          double y = format.decode(b);
          return x < y ? ifLess : x > y ? ifGreater : x == y ? ifEqual : ifUnordered;
        };
    String name = relation + "." + type + at.has("ftz");
    return Formula.of(name, Width.of(type), flushing(at, format, false, lane));
  }

  /** Applies an instruction's {@code .sat} or {@code .relu} to a result. */
  static Formula.Lane limited(PtxInstruction at, FloatFormat format, Formula.Lane lane) {
    if (at.has("sat")) {
      return (a, b, c) -> {
        double value = format.decode(lane.apply(a, b, c));
        return format.encode(value > 0 ? Math.min(value, 1) : 0);
      };
    }
    return at.has("relu")
        ? (a, b, c) -> format.encode(Math.max(0, format.decode(lane.apply(a, b, c))))
        : lane;
  }

  private static Formula.Lane flushing(
      PtxInstruction at, FloatFormat format, boolean resultToo, Formula.Lane lane) {
    if (!at.has("ftz")) {
      return lane;
    }
    return (a, b, c) -> {
      long result = lane.apply(format.flush(a), format.flush(b), format.flush(c));
      return resultToo ? format.flush(result) : result;
    };
  }

  private static Formula.Lane plain(String opcode, PtxInstruction at, FloatFormat format) {
    Rounding rounding = PtxFloats.rounding(at);
    boolean nearest = rounding == Rounding.NEAREST_EVEN;
    long sign = format.signBit();
    long one = format.encode(1);
    Formula.Lane fma = (a, b, c) -> fma(format, rounding, a, b, c);
    Formula.Lane add =
        nearest
            ? (a, b, c) -> format.encode(format.decode(a) + format.decode(b))
            : (a, b, c) -> fma.apply(a, one, b);
    return switch (opcode) {
      case "add" -> add;
      case "sub" -> (a, b, c) -> add.apply(a, b ^ sign, c);
      case "mul" ->
          nearest
              ? (a, b, c) -> format.encode(format.decode(a) * format.decode(b))
              : (a, b, c) -> fma.apply(a, b, rounding == Rounding.DOWN ? 0 : sign);
      case "fma", "mad" -> fma;
      case "div" -> (a, b, c) -> quotient(format, rounding, format.decode(a), format.decode(b));
      case "rcp" -> (a, b, c) -> quotient(format, rounding, 1, format.decode(a));
      case "sqrt" -> (a, b, c) -> root(format, rounding, format.decode(a));
      case "rsqrt" -> unary(format, x -> 1 / Math.sqrt(x));
      case "sin" -> unary(format, StrictMath::sin);
      case "cos" -> unary(format, StrictMath::cos);
      case "tanh" -> unary(format, StrictMath::tanh);
      case "lg2" -> unary(format, x -> StrictMath.log(x) / LOG_2);
      case "ex2" -> unary(format, x -> StrictMath.exp(x * LOG_2));
      case "abs" -> (a, b, c) -> a & ~sign;
      case "neg" -> (a, b, c) -> a ^ sign;
      case "copysign" -> (a, b, c) -> a & sign | b & ~sign;
      case "min", "max" -> extreme(at, format, opcode.equals("min"));
      case "testp" -> test(at, format);
      default -> throw Decoder.unknown(at);
    };
  }

  private static Formula.Lane unary(FloatFormat format, DoubleUnaryOperator function) {
    return (a, b, c) -> format.encode(function.applyAsDouble(format.decode(a)));
  }

  private static long fma(FloatFormat format, Rounding rounding, long a, long b, long c) {
    double x = format.decode(a);
    double y = format.decode(b);
    double z = format.decode(c);
    if (rounding == Rounding.NEAREST_EVEN && format.fractionBits() >= 23) {
      return format.encode(
          format.isDouble() ? Math.fma(x, y, z) : Math.fma((float) x, (float) y, (float) z));
    }
    // An exact zero is negative when rounding down, and positive otherwise.
    double sum = rounding == Rounding.DOWN ? -Math.fma(-x, y, -z) : Math.fma(x, y, z);
    if (!Double.isFinite(x) || !Double.isFinite(y) || !Double.isFinite(z)) {
      return format.encode(sum);
    }
    if (Double.isInfinite(sum)) {
      return format.encode(sum, -sum, rounding);
    }
    if (format.isDouble()) {
      BigDecimal exact = new BigDecimal(x).multiply(new BigDecimal(y)).add(new BigDecimal(z));
      return format.encode(sum, exact.compareTo(new BigDecimal(sum)), rounding);
    }
    // The product of narrow values is exact, so Knuth's two-sum gives the error.
    double fromZ = sum - x * y;
    return format.encode(sum, (x * y - (sum - fromZ)) + (z - fromZ), rounding);
  }

  private static long quotient(FloatFormat format, Rounding rounding, double x, double y) {
    double nearest = x / y;
    return rounding == Rounding.NEAREST_EVEN
        ? format.encode(nearest)
        : format.encode(nearest, Math.fma(-nearest, y, x) * Math.signum(y), rounding);
  }

  private static long root(FloatFormat format, Rounding rounding, double x) {
    double nearest = Math.sqrt(x);
    return rounding == Rounding.NEAREST_EVEN
        ? format.encode(nearest)
        : format.encode(nearest, Math.fma(-nearest, nearest, x), rounding);
  }

  private static Formula.Lane extreme(PtxInstruction at, FloatFormat format, boolean least) {
    if (at.has("abs") || at.operands().size() > 3) {
      throw Decoder.unknown(at);
    }
    boolean keepsNan = at.has("NaN");
    return (a, b, c) -> {
      double x = format.decode(a);
      double y = format.decode(b);
      if (!keepsNan && Double.isNaN(x) != Double.isNaN(y)) {
        return Double.isNaN(x) ? b : a;
      }
      return format.encode(least ? Math.min(x, y) : Math.max(x, y));
    };
  }

  private static Formula.Lane test(PtxInstruction at, FloatFormat format) {
    String kind = at.modifiers().get(0);
    return (a, b, c) -> {
      double size = Math.abs(format.decode(a));
      boolean subnormal = size > 0 && size < format.minNormal();
      boolean holds =
          switch (kind) {
            case "finite" -> Double.isFinite(size);
            case "infinite" -> Double.isInfinite(size);
            case "number" -> !Double.isNaN(size);
            case "notanumber" -> Double.isNaN(size);
            case "normal" -> Double.isFinite(size) && !subnormal;
            default -> subnormal;
          };
      return holds ? 1 : 0;
    };
  }
}
