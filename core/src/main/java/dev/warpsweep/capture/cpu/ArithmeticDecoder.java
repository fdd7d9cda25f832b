package dev.warpsweep.capture.cpu;

import dev.warpsweep.isa.ptx.Layout;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.ptx.PtxType;
import dev.warpsweep.isa.ptx.StateSpace;
import dev.warpsweep.trace.Generic;
import dev.warpsweep.trace.Space;
import java.util.Arrays;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Decodes the instructions in which each lane computes from its own registers. */
final class ArithmeticDecoder {
  private static final Set<String> RELATIONS =
      Set.of("eq ne lt le gt ge lo ls hi hs equ neu ltu leu gtu geu num nan".split(" "));

  private final Emitter out;

  ArithmeticDecoder(Emitter out) {
    this.out = out;
  }

  static Formula formula(String opcode, PtxInstruction at) {
    return at.type(0).isFloat() ? FloatFormulas.of(opcode, at) : IntegerFormulas.of(opcode, at);
  }

  void decode(PtxInstruction at) {
    switch (at.opcode()) {
      case "mov" -> move(at);
      case "cvt" -> convert(at);
      case "cvta" -> convertAddress(at);
      case "isspacep" -> testSpace(at);
      case "setp", "set" -> compare(at);
      case "selp" -> out.assign(result(at), IntegerFormulas.SELECT, inputs(at, 3));
      case "slct" -> {
        int sign = out.calculate(comparison("ge", at, at.type(1)), 1, out.in(at, 3, at.type(1)));
        int[] choices = inputs(at, 2);
        out.assign(result(at), IntegerFormulas.SELECT, choices[0], choices[1], sign);
      }
      case "bfi" -> {
        int[] in = inputs(at, 4);
        int field = out.calculate(BitFormulas.join(Byte.SIZE), Long.SIZE, in[2], in[3]);
        out.assign(result(at), BitFormulas.INSERT, in[0], in[1], field);
      }
      default -> {
        if (at.has("cc") || at.is("addc") || at.is("subc") || at.is("madc")) {
          carry(at);
        } else if (at.types().size() > 1 && at.type(0).isFloat()) {
          throw Decoder.unknown(at);
        } else {
          Formula formula = formula(at.opcode(), at);
          out.assign(
              result(at), formula, inputs(at, Math.max(1, Math.min(3, at.operands().size() - 1))));
        }
      }
    }
  }

  private int result(PtxInstruction at) {
    return out.out(at, at.operand(0));
  }

  private int[] inputs(PtxInstruction at, int count) {
    PtxType type = at.type(0);
    return IntStream.rangeClosed(1, count).map(operand -> out.in(at, operand, type)).toArray();
  }

  private void move(PtxInstruction at) {
    PtxType type = at.type(0);
    if (type == PtxType.B128) {
      throw Decoder.unknown(at);
    }
    int[] results = out.outs(at, at.operand(0).elements());
    int[] sources = out.ins(at, at.operand(1).elements(), type);
    if (results.length == 1 && sources.length == 1) {
      out.assign(results[0], Formula.MOVE, sources[0]);
    } else if (results.length == 1 && sources.length > 1) {
      out.assign(results[0], Formula.MOVE, join(sources, type.bits() / sources.length));
    } else if (sources.length == 1 || sources.length == results.length) {
      int[] parts = new int[results.length];
      for (int i = 0; i < parts.length; i++) {
        int shift = sources.length == 1 ? i * type.bits() / parts.length : 0;
        parts[i] = shifted(sources[i % sources.length], shift);
      }
      IntStream.range(0, parts.length).forEach(i -> out.assign(results[i], Formula.MOVE, parts[i]));
    } else {
      throw Decoder.unknown(at);
    }
  }

  private int shifted(int register, int bits) {
    return out.calculate(BitFormulas.SHIFT_RIGHT, Long.SIZE, register, out.literal(bits));
  }

  /** Packs values of {@code bits} bits, the first lowest. */
  private int join(int[] parts, int bits) {
    int joined = parts[parts.length - 1];
    for (int i = parts.length - 2; i >= 0; i--) {
      joined = out.calculate(BitFormulas.join(bits), Long.SIZE, parts[i], joined);
    }
    return joined;
  }

  private void convert(PtxInstruction at) {
    PtxType to = at.type(0);
    PtxType from = at.type(1);
    int result = result(at);
    int source = out.in(at, 1, from);
    if (!to.isPacked() && !at.has("pack")) {
      out.assign(result, Conversions.of(at, to, from, out.registers.bits(result)), source);
      return;
    }
    Formula each = Conversions.of(at, to.element(), from.element(), Long.SIZE);
    int high = from.isPacked() ? shifted(source, from.element().bits()) : source;
    int low = from.isPacked() ? source : out.in(at, 2, from);
    int[] parts = {
      out.calculate(each, Long.SIZE, low),
      out.calculate(each, Long.SIZE, high),
      at.has("pack") && at.operands().size() > 3 ? out.in(at, 3, from) : out.zero
    };
    out.assign(result, Formula.MOVE, join(parts, to.element().bits()));
  }

  private Space spaceOf(PtxInstruction at) {
    StateSpace space = at.space();
    if (space == null) {
      throw Decoder.unknown(at);
    }
    return space == StateSpace.PARAM && !out.function.isEntry()
        ? Space.LOCAL
        : Layout.spaceOf(space);
  }

  private void convertAddress(PtxInstruction at) {
    Space space = spaceOf(at);
    int address = out.in(at, 1, PtxType.U64);
    if (space == Space.GLOBAL) {
      out.assign(result(at), Formula.MOVE, address);
    } else if (at.has("to")) {
      out.assign(result(at), IntegerFormulas.SUBTRACT, address, out.literal(Symbols.window(space)));
    } else {
      int window =
          out.registers.of(new Registers.Pointer(Symbols.window(space), Targets.of(space)));
      out.assign(result(at), IntegerFormulas.ADD, address, window);
    }
  }

  private void testSpace(PtxInstruction at) {
    Space space = spaceOf(at);
    Formula test =
        Formula.of(
            "isspacep " + space, Width.S64, (a, b, c) -> Generic.spaceOf(a) == space ? 1 : 0);
    out.assign(result(at), test, out.in(at, 1, PtxType.U64));
  }

  private static Formula comparison(String relation, PtxInstruction at, PtxType type) {
    return type.isFloat()
        ? FloatFormulas.comparison(relation, at, type)
        : IntegerFormulas.comparison(relation, type);
  }

  private void compare(PtxInstruction at) {
    PtxType type = at.type(at.is("set") ? 1 : 0);
    String relation =
        at.modifiers().stream()
            .filter(RELATIONS::contains)
            .findFirst()
            .orElseThrow(() -> Decoder.unknown(at));
    Formula formula = comparison(relation, at, type.element());
    int a = out.in(at, 1, type);
    int b = out.in(at, 2, type);
    int[] results = out.outs(at, at.operand(0).elements());
    Optional<String> logic = Stream.of("and", "or", "xor").filter(at::has).findFirst();
    if (at.is("setp") && results.length == 1 && logic.isEmpty()) {
      out.assign(results[0], formula, a, b);
      return;
    }
    int first = out.calculate(formula, 1, a, b);
    int second =
        type.isPacked()
            ? out.calculate(formula, 1, shifted(a, Short.SIZE), shifted(b, Short.SIZE))
            : out.calculate(IntegerFormulas.NOT, 1, first);
    int[] truths = {first, second};
    if (logic.isPresent()) {
      int other = out.in(at, 3, PtxType.PRED);
      Arrays.setAll(
          truths, i -> out.calculate(IntegerFormulas.logic(logic.get(), 1), 1, truths[i], other));
    }
    if (at.is("setp")) {
      IntStream.range(0, Math.min(2, results.length))
          .forEach(i -> out.assign(results[i], Formula.MOVE, truths[i]));
      return;
    }
    int yes = out.literal(at.type(0).isFloat() ? PtxFloats.format(at.type(0)).encode(1) : -1);
    Arrays.setAll(
        truths, i -> out.calculate(IntegerFormulas.SELECT, Long.SIZE, yes, out.zero, truths[i]));
    out.assign(result(at), Formula.MOVE, type.isPacked() ? join(truths, Short.SIZE) : truths[0]);
  }

  private void carry(PtxInstruction at) {
    int bits = at.type(0).bits();
    boolean multiplies = at.opcode().startsWith("mad");
    boolean subtracts = at.opcode().startsWith("sub");
    int[] in = inputs(at, multiplies ? 3 : 2);
    int a = multiplies ? out.calculate(IntegerFormulas.of("mul", at), bits, in[0], in[1]) : in[0];
    int b = in[in.length - 1];
    int carryIn = at.opcode().endsWith("c") ? out.carry : out.zero;
    int sum = out.calculate(IntegerFormulas.withCarry(subtracts, bits, false), bits, a, b, carryIn);
    if (at.has("cc")) {
      out.assign(out.carry, IntegerFormulas.withCarry(subtracts, bits, true), a, b, carryIn);
    }
    out.assign(result(at), Formula.MOVE, sum);
  }
}
