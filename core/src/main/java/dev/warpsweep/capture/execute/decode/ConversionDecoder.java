package dev.warpsweep.capture.execute.decode;

import static dev.warpsweep.capture.execute.decode.Expansion.require;

import dev.warpsweep.capture.execute.decode.Expansion.Pair;
import dev.warpsweep.capture.execute.operation.LaneFormula;
import dev.warpsweep.isa.FloatFormat;
import dev.warpsweep.isa.Rounding;
import dev.warpsweep.isa.sass.SassOperand;
import java.util.function.LongUnaryOperator;

/** Conversions between the types of number. */
final class ConversionDecoder {
  private static final String[] FLOATS = {"F16", "BF16", "TF32", "F32", "F64", "E4M3", "E5M2"};
  private static final String[] INTEGERS = {"S8", "U8", "S16", "U16", "S32", "U32", "S64", "U64"};

  private final Expansion out;

  private record IntegerType(int bits, boolean signed) {
    static IntegerType named(String name) {
      return new IntegerType(
          name.isEmpty() ? Integer.SIZE : Integer.parseInt(name.substring(1)),
          !name.startsWith("U"));
    }

    /** The value of the type that is nearest to a whole number. */
    long clamped(double whole) {
      if (bits == Long.SIZE && !signed && whole >= 0x1p63) {
        return (long) (whole - 0x1p63) | Long.MIN_VALUE;
      }
      long most = bits == Long.SIZE ? Long.MAX_VALUE : (1L << (signed ? bits - 1 : bits)) - 1;
      return Math.max(signed ? -most - 1 : 0, Math.min(most, (long) whole));
    }
  }

  ConversionDecoder(Expansion out) {
    this.out = out;
  }

  static FloatFormat formatNamed(String name) {
    return switch (name) {
      case "F16" -> FloatFormat.F16;
      case "BF16" -> FloatFormat.BF16;
      case "TF32" -> FloatFormat.TF32;
      case "F64" -> FloatFormat.F64;
      case "E4M3" -> FloatFormat.E4M3;
      case "E5M2" -> FloatFormat.E5M2;
      default -> FloatFormat.F32;
    };
  }

  static int bitsOf(FloatFormat format) {
    return 1 + format.exponentBits() + format.fractionBits() + format.padding();
  }

  /** F2F, or FRND, which rounds to a whole number of the same format. */
  void floatToFloat(boolean toWhole) {
    FloatFormat to = takeFormat();
    FloatFormat from = toWhole ? to : takeFormat();
    Rounding rounding = FloatDecoder.takeRounding(out);
    boolean flushes = out.opcode.has("FTZ") && to.equals(FloatFormat.F32);
    SassOperand destination = out.next();
    LaneFormula.Definition conversion =
        (a, b, c) -> {
          long bits =
              to.encode(toWhole ? rounding.toWhole(from.decode(a)) : from.decode(a), rounding);
          return flushes ? to.flush(bits) : bits;
        };
    out.result(destination, out.formula(to.isDouble(), conversion, read(from)), to.isDouble());
  }

  /** F2I saturates. A NaN gives 0 with NTZ, and otherwise the type's highest bit. */
  void floatToInteger() {
    IntegerType to = IntegerType.named(out.takeOneOf(INTEGERS));
    FloatFormat from = takeFormat();
    Rounding rounding = FloatDecoder.takeRounding(out);
    long ofNan = out.take("NTZ") ? 0 : 1L << (to.bits - 1);
    SassOperand destination = out.next();
    boolean wide = to.bits == Long.SIZE;
    LaneFormula.Definition conversion =
        (a, b, c) ->
            Double.isNaN(from.decode(a)) ? ofNan : to.clamped(rounding.toWhole(from.decode(a)));
    out.result(destination, out.formula(wide, conversion, read(from)), wide);
  }

  void integerToFloat() {
    FloatFormat to = takeFormat();
    IntegerType from = IntegerType.named(out.takeOneOf(INTEGERS));
    Rounding rounding = FloatDecoder.takeRounding(out);
    SassOperand destination = out.next();
    SassOperand source = out.next();
    require(!source.negated() && !source.absolute() && source.selector().matches("([BH][0-3])?"));
    int lowest =
        source.selector().isEmpty()
            ? 0
            : (source.selector().charAt(1) - '0')
                * (source.selector().startsWith("B") ? Byte.SIZE : Short.SIZE);
    LaneFormula.Definition conversion =
        (a, b, c) -> {
          long value = BitDecoder.field(a, lowest, from.bits, from.signed);
          if (from.bits < Long.SIZE) {
            return rounding == Rounding.NEAREST_EVEN
                ? to.encode((double) value)
                : to.encode((double) value, rounding);
          }
          // Both words are exact as doubles, so what their sum leaves out can be found.
          double high =
              (double) (from.signed ? value >> Integer.SIZE : value >>> Integer.SIZE) * 0x1p32;
          double low = (double) Integer.toUnsignedLong((int) value);
          return to.encode(high + low, low - ((high + low) - high), rounding);
        };
    Pair number =
        new Pair(out.word(source, 0), from.bits == Long.SIZE ? out.word(source, 1) : out.zero);
    out.result(destination, out.formula(to.isDouble(), conversion, number), to.isDouble());
  }

  /** I2I saturates one integer. I2IP and F2IP pack two, below the low part of a third operand. */
  void narrowIntegers(boolean packs, boolean fromFloats) {
    IntegerType to = IntegerType.named(out.takeOneOf(INTEGERS));
    Rounding rounding = FloatDecoder.takeRounding(out);
    require(
        to.bits < Integer.SIZE
            && (fromFloats
                ? out.take("F32") && out.take("NTZ")
                : out.take("S32") && out.take("SAT")));
    LongUnaryOperator narrow =
        bits ->
            to.clamped(fromFloats ? rounding.toWhole(FloatFormat.F32.decode(bits)) : (int) bits);
    long mask = (1L << to.bits) - 1;
    new BitDecoder(out)
        .formula(
            packs ? 3 : 1,
            (a, b, c) ->
                packs
                    ? (c << (2 * to.bits))
                        | ((narrow.applyAsLong(a) & mask) << to.bits)
                        | (narrow.applyAsLong(b) & mask)
                    : narrow.applyAsLong(a));
  }

  /** F2FP packs two narrow floats made from wider ones, or widens a packed pair. */
  void pack() {
    boolean saturates = out.take("SATFINITE");
    boolean relu = out.take("RELU");
    Rounding rounding = out.take("RNA") ? Rounding.NEAREST_AWAY : FloatDecoder.takeRounding(out);
    String toName = out.takeOneOf(FLOATS);
    FloatFormat to = formatNamed(toName.isEmpty() ? "F16" : toName);
    FloatFormat from = takeFormat();
    String layout =
        out.takeOneOf("PACK_AB", "PACK_AB_MERGE_C", "PACK_B", "UNPACK_B", "UNPACK_B_MERGE_C");
    require(!layout.isEmpty());
    SassOperand destination = out.next();
    int fromBits = bitsOf(from);
    int toBits = bitsOf(to);
    LongUnaryOperator convert =
        bits -> {
          double value = from.decode(BitDecoder.field(bits, 0, fromBits, false));
          value = relu && value <= 0 ? 0 : value;
          value = saturates ? Math.max(-to.maxFinite(), Math.min(to.maxFinite(), value)) : value;
          return BitDecoder.field(to.encode(value, rounding), 0, toBits, false);
        };
    int high;
    int low;
    if (layout.startsWith("UNPACK")) {
      low = selected(out.next());
      high = out.shiftRight(low, out.constant(fromBits), false);
    } else {
      high = layout.equals("PACK_B") ? out.zero : read(from).low();
      low = read(from).low();
    }
    int above = layout.endsWith("MERGE_C") ? selected(out.next()) : out.zero;
    out.result(
        destination,
        out.formula(
            (a, b, c) ->
                (c << (2 * toBits)) | (convert.applyAsLong(a) << toBits) | convert.applyAsLong(b),
            high,
            low,
            above));
  }

  /** A half or bfloat16 in the low or the high half of a register. */
  int readNarrow(SassOperand operand) {
    return out.and(FloatDecoder.withSign(out, operand, selected(operand), 0x8000), 0xffff);
  }

  private int selected(SassOperand operand) {
    require(operand.selector().matches("(H0|H1|H0_H0|H1_H1)?"));
    return out.shiftRight(
        out.word(operand, 0),
        out.constant(operand.selector().startsWith("H1") ? Short.SIZE : 0),
        false);
  }

  private Pair read(FloatFormat format) {
    FloatDecoder wide = new FloatDecoder(out, format);
    return bitsOf(format) == Short.SIZE
        ? new Pair(readNarrow(out.next()), out.zero)
        : wide.read(out.next());
  }

  private FloatFormat takeFormat() {
    return formatNamed(out.takeOneOf(FLOATS));
  }
}
