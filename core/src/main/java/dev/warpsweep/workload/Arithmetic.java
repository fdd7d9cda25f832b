package dev.warpsweep.workload;

import dev.warpsweep.BadInputException;

/** The operators of an {@link Expression}. */
final class Arithmetic {
  private Arithmetic() {}

  static Object operand(Object value) {
    if (value instanceof Boolean truth) {
      return truth ? 1L : 0L;
    } else if (value instanceof Integer small) {
      return small.longValue();
    }
    return value;
  }

  static long whole(Object value) {
    if (value instanceof Long whole) {
      return whole;
    }
    throw new BadInputException(
        "found '" + value + "', expected a whole number in plain digits" + hint(value));
  }

  static double real(Object value) {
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
      case "<<" -> Math.multiplyExact(a, 1L << shift(b));
      case ">>" -> a >> shift(b);
      default -> Math.negateExact(Math.floorDiv(Math.negateExact(a), b));
    };
  }

  private static int shift(long bits) {
    if (bits < 0 || bits > Long.SIZE - 2) {
      throw new BadInputException("found a shift by " + bits + ", expected 0 to 62");
    }
    return (int) bits;
  }

  private static double onReals(String operator, double a, double b) {
    return switch (operator) {
      case "+" -> a + b;
      case "-" -> a - b;
      case "*" -> a * b;
      case "/" -> a / b;
      default -> throw new BadInputException("'" + operator + "' takes whole numbers only");
    };
  }
}
