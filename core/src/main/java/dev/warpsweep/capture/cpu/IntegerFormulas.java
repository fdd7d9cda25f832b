package dev.warpsweep.capture.cpu;

import static dev.warpsweep.capture.cpu.Dependence.BITWISE;
import static dev.warpsweep.capture.cpu.Dependence.CHOICE;
import static dev.warpsweep.capture.cpu.Dependence.DIVISION;
import static dev.warpsweep.capture.cpu.Dependence.ORDER;
import static dev.warpsweep.capture.cpu.Dependence.PRODUCT;
import static dev.warpsweep.capture.cpu.Dependence.SUM;

import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.ptx.PtxType;

/** Integer arithmetic and comparisons. */
final class IntegerFormulas {
  static final Formula ADD = Formula.of("add", Width.S64, SUM, (a, b, c) -> a + b);
  static final Formula SUBTRACT = Formula.of("sub", Width.S64, SUM, (a, b, c) -> a - b);
  static final Formula MULTIPLY_ADD = Formula.of("mad", Width.S64, PRODUCT, (a, b, c) -> a * b + c);
  static final Formula NOT = Formula.of("not", Width.S64, SUM, (a, b, c) -> ~a);
  static final Formula SELECT =
      Formula.of("selp", Width.S64, CHOICE, (a, b, c) -> c != 0 ? a : b).withC(Width.BIT);

  private IntegerFormulas() {}

  /** The formula of {@code opcode} with the modifiers of an instruction. */
  static Formula of(String opcode, PtxInstruction at) {
    String name = opcode + " " + at.name();
    PtxType type = at.type(0);
    Width width = Width.of(type.element());
    Formula formula = scalar(opcode, at, name, width);
    if (at.has("relu")) {
      Formula.Lane plain = formula.lane();
      formula = Formula.of(name, width, (a, b, c) -> Math.max(0, plain.apply(a, b, c)));
    }
    return type.isPacked() ? BitFormulas.onHalves(formula) : formula;
  }

  /** And, or or xor. Inputs count as signed, so that a mask of high bits is a small number. */
  static Formula logic(String opcode, int bits) {
    Formula.Lane lane =
        switch (opcode) {
          case "and" -> (a, b, c) -> a & b;
          case "or" -> (a, b, c) -> a | b;
          default -> (a, b, c) -> a ^ b;
        };
    return Formula.of(opcode + bits, new Width(bits, true), BITWISE, lane);
  }

  static Formula comparison(String relation, PtxType type) {
    Width width = Width.of(type);
    Formula.Lane lane =
        switch (relation) {
          case "eq" -> (a, b, c) -> a == b ? 1 : 0;
          case "ne" -> (a, b, c) -> a != b ? 1 : 0;
          case "lt", "lo" -> (a, b, c) -> width.compare(a, b) < 0 ? 1 : 0;
          case "le", "ls" -> (a, b, c) -> width.compare(a, b) <= 0 ? 1 : 0;
          case "gt", "hi" -> (a, b, c) -> width.compare(a, b) > 0 ? 1 : 0;
          default -> (a, b, c) -> width.compare(a, b) >= 0 ? 1 : 0;
        };
    return Formula.of(relation + "." + type, width, ORDER, lane);
  }

  /** The sum or difference of a, b and the carry c; or with {@code carryOut}, the next carry. */
  static Formula withCarry(boolean subtracts, int bits, boolean carryOut) {
    Formula.Lane lane =
        (a, b, c) -> {
          long result = subtracts ? a - b - c : a + b + c;
          long carries = subtracts ? ~a & b | (~a | b) & result : a & b | (a | b) & ~result;
          return carryOut ? carries >>> bits - 1 : result;
        };
    return Formula.of("carry " + subtracts + bits + carryOut, Width.S64, lane).withC(Width.BIT);
  }

  private static Formula scalar(String opcode, PtxInstruction at, String name, Width width) {
    boolean saturates = at.has("sat");
    return switch (opcode) {
      case "add" -> saturates ? Formula.of(name, width, (a, b, c) -> width.clamp(a + b)) : ADD;
      case "sub" -> saturates ? Formula.of(name, width, (a, b, c) -> width.clamp(a - b)) : SUBTRACT;
      case "neg" -> Formula.of("neg", Width.S64, SUM, (a, b, c) -> -a);
      case "not" -> NOT;
      case "and", "or", "xor" -> logic(opcode, width.bits());
      case "mul", "mad" -> product(at, name, width);
      case "mul24", "mad24" -> product24(at, name, width);
      case "div" ->
          Formula.of(name, width, DIVISION, (a, b, c) -> b == 0 ? -1 : quotient(width, a, b));
      case "rem" ->
          Formula.of(
              name, width, DIVISION, (a, b, c) -> b == 0 ? -1 : a - b * quotient(width, a, b));
      case "abs" -> Formula.of(name, width, (a, b, c) -> Math.abs(a));
      case "min" -> Formula.of(name, width, ORDER, (a, b, c) -> width.compare(a, b) < 0 ? a : b);
      case "max" -> Formula.of(name, width, ORDER, (a, b, c) -> width.compare(a, b) > 0 ? a : b);
      case "sad" ->
          Formula.of(name, width, (a, b, c) -> c + (width.compare(a, b) < 0 ? b - a : a - b));
      case "dp4a", "dp2a" -> dotProduct(at, name);
      case "inc" -> Formula.of(name, width, (a, b, c) -> a >= b ? 0 : a + 1);
      case "dec" -> Formula.of(name, width, (a, b, c) -> a == 0 || a > b ? b : a - 1);
      default -> BitFormulas.of(opcode, at, name, width);
    };
  }

  private static long quotient(Width width, long a, long b) {
    return width.signed() || (a | b) >= 0 ? a / b : Long.divideUnsigned(a, b);
  }

  private static Formula product(PtxInstruction at, String name, Width width) {
    if (at.has("wide")) {
      return Formula.of(name, width, PRODUCT, MULTIPLY_ADD.lane()).withC(Width.S64).widening();
    }
    if (!at.has("hi")) {
      return MULTIPLY_ADD;
    }
    boolean saturates = at.has("sat");
    return Formula.of(
        name,
        width,
        (a, b, c) -> saturates ? width.clamp(high(width, a, b) + c) : high(width, a, b) + c);
  }

  private static long high(Width width, long a, long b) {
    if (width.bits() < Long.SIZE) {
      return a * b >> width.bits();
    }
    return Math.multiplyHigh(a, b) + (width.signed() ? 0 : (a >> 63 & b) + (b >> 63 & a));
  }

  private static Formula product24(PtxInstruction at, String name, Width width) {
    int shift = at.has("hi") ? 16 : 0;
    Width result = at.has("sat") ? width : Width.S64;
    return Formula.of(
            name, new Width(24, width.signed()), (a, b, c) -> result.clamp((a * b >> shift) + c))
        .withC(width);
  }

  private static Formula dotProduct(PtxInstruction at, String name) {
    int terms = at.is("dp4a") ? 4 : 2;
    Width left = new Width(32 / terms, at.type(0).isSigned());
    Width right = new Width(8, at.type(1).isSigned());
    int skipped = at.has("hi") ? 2 : 0;
    return Formula.of(
        name,
        Width.U32,
        (a, b, c) -> {
          long sum = c;
          for (int i = 0; i < terms; i++) {
            sum += left.extend(a >> i * left.bits()) * right.extend(b >> 8 * (i + skipped));
          }
          return sum;
        });
  }
}
