package dev.warpsweep.capture.cpu;

import static dev.warpsweep.capture.cpu.Dependence.LEFT_SHIFT;
import static dev.warpsweep.capture.cpu.Dependence.RIGHT_SHIFT;
import static dev.warpsweep.capture.cpu.Dependence.SUM;

import dev.warpsweep.isa.ptx.Operand;
import dev.warpsweep.isa.ptx.PtxInstruction;
import java.util.Map;
import java.util.Objects;

/** Shifts, bit fields and byte permutations. */
final class BitFormulas {
  /** Shifts a by b bits, which may be all. */
  static final Formula SHIFT_RIGHT = shiftRight(new Width(64, false));

  /** Puts the low bits of a into b: at position c & 255, as many as the next byte of c says. */
  static final Formula INSERT =
      Formula.of(
          "bfi",
          Width.S64,
          (a, b, c) -> {
            long field = shiftLeft(ones(c >> 8 & 255), c & 255);
            return b & ~field | shiftLeft(a, c & 255) & field;
          });

  private static final Map<String, int[]> PERMUTATIONS =
      Map.of(
          "f4e", new int[] {0x3210, 0x4321, 0x5432, 0x6543},
          "b4e", new int[] {0x5670, 0x6701, 0x7012, 0x0123},
          "rc8", new int[] {0x0000, 0x1111, 0x2222, 0x3333},
          "ecl", new int[] {0x3210, 0x3211, 0x3222, 0x3333},
          "ecr", new int[] {0x0000, 0x1110, 0x2210, 0x3210},
          "rc16", new int[] {0x1010, 0x3232, 0x1010, 0x3232});

  private BitFormulas() {}

  static Formula of(String opcode, PtxInstruction at, String name, Width width) {
    int bits = width.bits();
    boolean wraps = at.has("wrap");
    return switch (opcode) {
      case "shl" ->
          Formula.of("shl", Width.S64, LEFT_SHIFT, (a, b, c) -> shiftLeft(a, b)).withB(Width.U32);
      case "shr" -> shiftRight(width);
      case "shf" -> funnelShift(name, at.has("l"), wraps);
      case "cnot" -> Formula.of(name, width, (a, b, c) -> a == 0 ? 1 : 0);
      case "popc" -> Formula.of(name, width, (a, b, c) -> Long.bitCount(a));
      case "clz" -> Formula.of(name, width, (a, b, c) -> Long.numberOfLeadingZeros(a) - 64 + bits);
      case "brev" -> Formula.of(name, width, (a, b, c) -> Long.reverse(a) >>> Long.SIZE - bits);
      case "bfind" -> highestBit(name, width, at.has("shiftamt"));
      case "fns" -> Formula.of(name, Width.S32, BitFormulas::nthBit);
      case "bfe" -> Formula.of(name, width, (a, b, c) -> extract(width, a, b & 255, c & 255));
      case "bmsk" ->
          Formula.of(name, width, (a, b, c) -> shiftLeft(ones(count(b, wraps)), count(a, wraps)));
      case "szext" ->
          Formula.of(name, width, (a, b, c) -> extract(width, a, 0, count(b, wraps)))
              .withB(Width.U32);
      case "prmt" -> permutation(at, name);
      case "lop3" -> lookUp(at);
      case "exch" -> Formula.of(name, width, (a, b, c) -> b);
      case "cas" -> Formula.of(name, width, (a, b, c) -> a == b ? c : a);
      default -> throw Decoder.unknown(at);
    };
  }

  /** The low {@code bits} bits of a, with b above them. */
  static Formula join(int bits) {
    return Formula.of("join" + bits, new Width(bits, false), SUM, (a, b, c) -> a + (b << bits))
        .withB(Width.S64)
        .widening();
  }

  /** Applies a formula of 16 bits to each half of 32. */
  static Formula onHalves(Formula half) {
    return Formula.of(
        half.name() + " x2",
        Width.U32,
        (a, b, c) -> half.apply(a, b, c) & 0xffff | half.apply(a >> 16, b >> 16, c >> 16) << 16);
  }

  private static Formula shiftRight(Width width) {
    Formula.Lane lane =
        width.signed() ? (a, b, c) -> a >> Math.min(b, 63) : (a, b, c) -> b > 63 ? 0 : a >>> b;
    return Formula.of("shr " + width, width, RIGHT_SHIFT, lane).withB(Width.U32);
  }

  private static Formula funnelShift(String name, boolean left, boolean wraps) {
    return Formula.of(
        name,
        Width.U32,
        (a, b, c) -> (b << 32 | a) >>> (left ? 32 - count(c, wraps) : count(c, wraps)));
  }

  private static Formula highestBit(String name, Width width, boolean asShift) {
    return Formula.of(
        name,
        width,
        (a, b, c) -> {
          int position = 63 - Long.numberOfLeadingZeros(width.signed() && a < 0 ? ~a : a);
          return asShift && position >= 0 ? width.bits() - 1 - position : position;
        });
  }

  private static long nthBit(long mask, long start, long offset) {
    long remaining = Math.max(1, Math.abs(offset));
    for (long at = start; at >= 0 && at < 32; at += offset == 0 ? 32 : Long.signum(offset)) {
      if ((mask >> at & 1) != 0 && --remaining == 0) {
        return at;
      }
    }
    return -1;
  }

  private static long extract(Width width, long value, long position, long length) {
    if (length == 0 || (position > 63 && !width.signed())) {
      return 0;
    }
    int unused = (int) Math.max(0, Long.SIZE - length);
    return width.signed()
        ? value >> Math.min(position, 63) << unused >> unused
        : value >>> position << unused >>> unused;
  }

  private static Formula permutation(PtxInstruction at, String name) {
    int[] selectors =
        at.modifiers().stream()
            .map(PERMUTATIONS::get)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    return Formula.of(
        name,
        Width.U32,
        (a, b, c) -> {
          long selector = selectors == null ? c : selectors[(int) c & 3];
          long result = 0;
          for (int i = 0; i < 4; i++, selector >>= 4) {
            byte picked = (byte) ((b << 32 | a) >>> 8 * (selector & 7));
            result |= ((selector & 8) == 0 ? picked & 255L : picked >> 7 & 255L) << 8 * i;
          }
          return result;
        });
  }

  private static Formula lookUp(PtxInstruction at) {
    if (!(at.operand(4) instanceof Operand.Immediate immediate) || at.operands().size() > 5) {
      throw Decoder.unknown(at);
    }
    long table = immediate.bits() & 255;
    return Formula.of(
        "lop3 " + table,
        Width.U32,
        (a, b, c) -> {
          long result = 0;
          for (int row = 0; row < 8; row++) {
            long matches =
                ((row & 4) == 0 ? ~a : a) & ((row & 2) == 0 ? ~b : b) & ((row & 1) == 0 ? ~c : c);
            result |= matches & -(table >> row & 1);
          }
          return result;
        });
  }

  private static long count(long bits, boolean wraps) {
    return wraps ? bits & 31 : Math.min(bits, 32);
  }

  private static long ones(long bits) {
    return shiftLeft(1, bits) - 1;
  }

  private static long shiftLeft(long value, long bits) {
    return bits > 63 ? 0 : value << bits;
  }
}
