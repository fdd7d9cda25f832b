package dev.warpsweep.workload.expr;

import dev.warpsweep.BadInputException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** The operators of an {@link Expression}. */
public final class Arithmetic {
  private Arithmetic() {}

  static Object operand(Object value) {
    if (value instanceof Boolean truth) {
      return truth ? 1L : 0L;
    } else if (value instanceof Integer small) {
      return small.longValue();
    }
    return value;
  }

  public static long whole(Object value) {
    if (value instanceof Long whole) {
      return whole;
    }
    throw new BadInputException(
        "found '" + value + "', expected a whole number in plain digits" + hint(value));
  }

  public static double real(Object value) {
    if (value instanceof Number number) {
      return number.doubleValue();
    }
    throw new BadInputException("found '" + value + "', expected a number" + hint(value));
  }

  /** A parameter may hold any C type, so these spellings get as far as arithmetic. */
  private static String hint(Object value) {
    String text = value.toString();
    if (text.contains(",")) {
      return " (a list of values stands in [ ])";
    }
    return text.contains("**") ? " (for a power of two, write its digits)" : "";
  }

  static long rounded(Object value, RoundingMode mode) {
    if (value instanceof Long whole) {
      return whole;
    } else if (!Double.isFinite(real(value))) {
      throw new ArithmeticException("overflow");
    }
    return BigDecimal.valueOf(real(value)).setScale(0, mode).longValueExact();
  }

  /**
   * Applies a binary operator of C, or {@code min}, {@code max} or {@code ceil_div}. Python's
   * {@code / // % **} are {@code real_div}, {@code floor_div}, {@code floor_mod} and {@code pow}.
   */
  static Object apply(String operator, Object left, Object right) {
    return switch (operator) {
      case "==" -> equal(left, right) ? 1L : 0L;
      case "!=" -> equal(left, right) ? 0L : 1L;
      case "<" -> compare(left, right) < 0 ? 1L : 0L;
      case "<=" -> compare(left, right) <= 0 ? 1L : 0L;
      case ">" -> compare(left, right) > 0 ? 1L : 0L;
      case ">=" -> compare(left, right) >= 0 ? 1L : 0L;
      case "min" -> compare(left, right) <= 0 ? left : right;
      case "max" -> compare(left, right) >= 0 ? left : right;
      case "real_div" -> real(left) / divisor(real(right));
      case "pow" ->
          left instanceof Long base && right instanceof Long exponent && exponent >= 0
              ? (Object) BigInteger.valueOf(base).pow(shift(exponent)).longValueExact()
              : (Object) StrictMath.pow(real(left), real(right));
      default ->
          left instanceof Long a && right instanceof Long b
              ? (Object) onWholes(operator, a, b)
              : (Object) onReals(operator, real(left), real(right));
    };
  }

  private static boolean equal(Object left, Object right) {
    return (left instanceof String && right instanceof String)
        ? left.equals(right)
        : compare(left, right) == 0;
  }

  private static int compare(Object left, Object right) {
    return left instanceof Long a && right instanceof Long b
        ? Long.compare(a, b)
        : (int) Math.signum(real(left) - real(right));
  }

  private static long onWholes(String operator, long a, long b) {
    return switch (operator) {
      case "+" -> Math.addExact(a, b);
      case "-" -> Math.subtractExact(a, b);
      case "*" -> Math.multiplyExact(a, b);
      case "/" -> b == -1 ? Math.negateExact(a) : a / b;
      case "%" -> a % b;
      case "floor_div" -> b == -1 ? Math.negateExact(a) : Math.floorDiv(a, b);
      case "floor_mod" -> Math.floorMod(a, b);
      case "<<" -> Math.multiplyExact(a, 1L << shift(b));
      case ">>" -> a >> shift(b);
      default -> Math.negateExact(Math.floorDiv(Math.negateExact(a), b));
    };
  }

  private static int shift(long bits) {
    if (bits < 0 || bits > Long.SIZE - 2) {
      throw new BadInputException("found a shift or power of " + bits + ", expected 0 to 62");
    }
    return (int) bits;
  }

  private static double divisor(double value) {
    if (value == 0) {
      throw new ArithmeticException("/ by zero");
    }
    return value;
  }

  private static double onReals(String operator, double a, double b) {
    return switch (operator) {
      case "+" -> a + b;
      case "-" -> a - b;
      case "*" -> a * b;
      case "/" -> a / b;
      case "floor_div" -> Math.floor(a / divisor(b));
      case "floor_mod" -> a - b * Math.floor(a / divisor(b));
      default -> throw new BadInputException("'" + operator + "' takes whole numbers only");
    };
  }
}
