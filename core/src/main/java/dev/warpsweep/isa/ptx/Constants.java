package dev.warpsweep.isa.ptx;

import dev.warpsweep.isa.ptx.Operand.Immediate;
import dev.warpsweep.trace.LanePattern;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;

/**
 * Reads literals and constant expressions. Within one, an integer is {@code S64} or {@code U64},
 * and an operation with an unsigned operand is unsigned.
 */
final class Constants {
  private static final List<String> RELATIONS = List.of("<", "<=", ">", ">=");
  private static final List<List<String>> BY_PRECEDENCE =
      List.of(
          List.of("||"),
          List.of("&&"),
          List.of("|"),
          List.of("^"),
          List.of("&"),
          List.of("==", "!="),
          RELATIONS,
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
    Immediate value = choice();
    return value.type().isFloat() ? value : Immediate.of(value.bits());
  }

  long integer() {
    return integerOf(expression());
  }

  /** A whole number from 0 to {@code most}. It ends before a comparison, as in {@code %r<4>}. */
  long count(long most) {
    int line = tokens.line();
    long value = integerOf(binary(BY_PRECEDENCE.indexOf(RELATIONS) + 1));
    if (value < 0 || value > most) {
      throw tokens.error(line, "found " + value + ", expected a number from 0 to " + most);
    }
    return value;
  }

  private long integerOf(Immediate value) {
    if (value.type().isFloat()) {
      throw tokens.error(tokens.line(), "found a floating-point number, expected an integer");
    }
    return value.bits();
  }

  private Immediate choice() {
    Immediate condition = binary(0);
    if (!tokens.accept("?")) {
      return condition;
    }
    Immediate ifTrue = nested(this::choice);
    tokens.expect(":");
    Immediate ifFalse = nested(this::choice);
    return integerOf(condition) != 0 ? ifTrue : ifFalse;
  }

  private Immediate binary(int level) {
    if (level == BY_PRECEDENCE.size()) {
      return unary();
    }
    Immediate left = binary(level + 1);
    while (BY_PRECEDENCE.get(level).contains(tokens.peek())) {
      String operator = tokens.take();
      Immediate right = binary(level + 1);
      boolean real = left.type() == PtxType.F64 && right.type() == PtxType.F64;
      left = real ? onReals(operator, left, right) : onIntegers(operator, left, right);
    }
    return left;
  }

  private Immediate onIntegers(String operator, Immediate left, Immediate right) {
    long a = integerOf(left);
    long b = integerOf(right);
    if (b == 0 && (operator.equals("/") || operator.equals("%"))) {
      throw tokens.error(tokens.line(), "found a division by zero in a constant");
    }
    boolean signed = left.type().isSigned() && right.type().isSigned();
    PtxType type = signed ? PtxType.S64 : PtxType.U64;
    return switch (operator) {
      case "||" -> truth(a != 0 || b != 0);
      case "&&" -> truth(a != 0 && b != 0);
      case "|" -> new Immediate(a | b, type);
      case "^" -> new Immediate(a ^ b, type);
      case "&" -> new Immediate(a & b, type);
      case "<<" -> new Immediate(a << b, left.type());
      case ">>" -> new Immediate(left.type().isSigned() ? a >> b : a >>> b, left.type());
      case "+" -> new Immediate(a + b, type);
      case "-" -> new Immediate(a - b, type);
      case "*" -> new Immediate(a * b, type);
      case "/" -> new Immediate(signed ? a / b : Long.divideUnsigned(a, b), type);
      case "%" -> new Immediate(Long.remainderUnsigned(a, b), PtxType.U64);
      default -> compared(operator, signed ? Long.compare(a, b) : Long.compareUnsigned(a, b));
    };
  }

  private Immediate onReals(String operator, Immediate left, Immediate right) {
    double a = Double.longBitsToDouble(left.bits());
    double b = Double.longBitsToDouble(right.bits());
    return switch (operator) {
      case "+" -> real(a + b);
      case "-" -> real(a - b);
      case "*" -> real(a * b);
      case "/" -> real(a / b);
      case "==", "!=", "<", "<=", ">", ">=" -> compared(operator, a == b ? 0 : a - b);
      default -> onIntegers(operator, left, right);
    };
  }

  private static Immediate compared(String operator, double difference) {
    return truth(
        switch (operator) {
          case "==" -> difference == 0;
          case "!=" -> difference != 0;
          case "<" -> difference < 0;
          case "<=" -> difference <= 0;
          case ">" -> difference > 0;
          default -> difference >= 0;
        });
  }

  private Immediate unary() {
    if (tokens.accept("(")) {
      return nested(this::afterParenthesis);
    } else if (tokens.accept("+")) {
      return nested(this::unary);
    } else if (tokens.accept("-")) {
      Immediate value = nested(this::unary);
      long sign = 1L << (value.type().bits() - 1);
      return new Immediate(
          value.type().isFloat() ? value.bits() ^ sign : -value.bits(), value.type());
    } else if (tokens.accept("~")) {
      return new Immediate(~integerOf(nested(this::unary)), PtxType.U64);
    } else if (tokens.accept("!")) {
      return truth(integerOf(nested(this::unary)) == 0);
    }
    return tokens.accept("WARP_SZ") ? Immediate.of(LanePattern.LANES) : literal();
  }

  private Immediate afterParenthesis() {
    if (tokens.at(".s64") || tokens.at(".u64")) {
      PtxType cast = tokens.take().equals(".s64") ? PtxType.S64 : PtxType.U64;
      tokens.expect(")");
      return new Immediate(integerOf(unary()), cast);
    }
    Immediate value = choice();
    tokens.expect(")");
    return value;
  }

  private Immediate nested(Supplier<Immediate> part) {
    if (++depth > MAX_DEPTH) {
      throw tokens.unexpected("a constant nested at most " + MAX_DEPTH + " deep");
    }
    Immediate value = part.get();
    depth--;
    return value;
  }

  private static Immediate truth(boolean holds) {
    return Immediate.of(holds ? 1 : 0);
  }

  private static Immediate real(double value) {
    return new Immediate(Double.doubleToRawLongBits(value), PtxType.F64);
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
      return real(Double.parseDouble(text));
    }
    String digits =
        text.substring(radix == 10 ? 0 : 2, text.length() - (text.endsWith("u") ? 1 : 0));
    long value = Long.parseUnsignedLong(digits, radix == 10 && text.startsWith("0") ? 8 : radix);
    return new Immediate(value, value < 0 || text.endsWith("u") ? PtxType.U64 : PtxType.S64);
  }
}
