package dev.warpsweep.ptx;

import dev.warpsweep.ptx.Operand.Immediate;
import dev.warpsweep.trace.LanePattern;
import java.util.List;
import java.util.Locale;

/** Reads literals and constant expressions. */
final class Constants {
  private static final List<List<String>> BY_PRECEDENCE =
      List.of(
          List.of("|"),
          List.of("^"),
          List.of("&"),
          List.of("<<", ">>"),
          List.of("+", "-"),
          List.of("*", "/", "%"));
  private static final int MAX_DEPTH = 64;

  private final Tokens tokens;
  private int depth;

  Constants(Tokens tokens) {
    this.tokens = tokens;
  }

  Immediate expression() {
    return binary(0);
  }

  long integer() {
    return integerOf(expression());
  }

  /** A whole number from 0 to {@code most}. */
  long count(long most) {
    int line = tokens.line();
    long value = integer();
    if (value < 0 || value > most) {
      throw tokens.error(line, "found " + value + ", expected a number from 0 to " + most);
    }
    return value;
  }

  private long integerOf(Immediate value) {
    if (value.type() != PtxType.S64) {
      throw tokens.error(tokens.line(), "found a floating-point number, expected an integer");
    }
    return value.bits();
  }

  private Immediate binary(int level) {
    if (level == BY_PRECEDENCE.size()) {
      return unary();
    }
    Immediate left = binary(level + 1);
    while (BY_PRECEDENCE.get(level).contains(tokens.peek())) {
      String operator = tokens.take();
      left = Immediate.of(apply(operator, integerOf(left), integerOf(binary(level + 1))));
    }
    return left;
  }

  private long apply(String operator, long a, long b) {
    if (b == 0 && (operator.equals("/") || operator.equals("%"))) {
      throw tokens.error(tokens.line(), "found a division by zero in a constant");
    }
    return switch (operator) {
      case "|" -> a | b;
      case "^" -> a ^ b;
      case "&" -> a & b;
      case "<<" -> a << b;
      case ">>" -> a >> b;
      case "+" -> a + b;
      case "-" -> a - b;
      case "*" -> a * b;
      case "/" -> a / b;
      default -> a % b;
    };
  }

  private Immediate unary() {
    if (++depth > MAX_DEPTH) {
      throw tokens.unexpected("a constant nested at most " + MAX_DEPTH + " deep");
    }
    Immediate value;
    if (tokens.accept("(")) {
      value = expression();
      tokens.expect(")");
    } else if (tokens.accept("+")) {
      value = unary();
    } else if (tokens.accept("-")) {
      value = unary();
      long sign = 1L << value.type().bits() - 1;
      long bits = value.type().isFloat() ? value.bits() ^ sign : -value.bits();
      value = new Immediate(bits, value.type());
    } else if (tokens.accept("~")) {
      value = Immediate.of(~integerOf(unary()));
    } else if (tokens.accept("WARP_SZ")) {
      value = Immediate.of(LanePattern.LANES);
    } else {
      value = literal();
    }
    depth--;
    return value;
  }

  private Immediate literal() {
    try {
      Immediate value = parse(tokens.peek().toLowerCase(Locale.ROOT));
      tokens.take();
      return value;
    } catch (NumberFormatException e) {
      throw tokens.unexpected("a number");
    }
  }

  private static Immediate parse(String text) {
    if (text.startsWith("0f")) {
      return new Immediate(
          Integer.parseUnsignedInt(text.substring(2), 16) & 0xffffffffL, PtxType.F32);
    }
    if (text.startsWith("0d")) {
      return new Immediate(Long.parseUnsignedLong(text.substring(2), 16), PtxType.F64);
    }
    int radix = text.startsWith("0x") ? 16 : text.startsWith("0b") ? 2 : 10;
    if (radix == 10 && (text.contains(".") || text.contains("e"))) {
      return new Immediate(Double.doubleToRawLongBits(Double.parseDouble(text)), PtxType.F64);
    }
    String digits =
        text.substring(radix == 10 ? 0 : 2, text.length() - (text.endsWith("u") ? 1 : 0));
    return Immediate.of(
        Long.parseUnsignedLong(digits, radix == 10 && text.startsWith("0") ? 8 : radix));
  }
}
