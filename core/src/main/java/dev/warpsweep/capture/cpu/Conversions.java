package dev.warpsweep.capture.cpu;

import dev.warpsweep.isa.FloatFormat;
import dev.warpsweep.isa.Rounding;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.ptx.PtxType;
import java.util.stream.Stream;

/** The formulas of {@code cvt}. */
final class Conversions {
  private Conversions() {}

  /** Converts one value. A result narrower than its register is extended to fill it. */
  static Formula of(PtxInstruction at, PtxType to, PtxType from, int registerBits) {
    String name = at.name() + " " + registerBits;
    Width source = Width.of(from);
    Width result = Width.of(to);
    if (from.isFloat() || to.isFloat()) {
      return Formula.of(
          name, source, to.isFloat() ? toFloat(at, to, from) : toInteger(at, result, from));
    }
    if (at.has("sat")) {
      return Formula.of(name, source, (a, b, c) -> saturate(a, source, result));
    }
    if (registerBits > to.bits()) {
      return Formula.of(name, source, (a, b, c) -> result.extend(a));
    }
    return to.bits() <= from.bits() ? Formula.MOVE : extension(source);
  }

  /** Extends a value to fill a wider register. */
  static Formula extension(Width source) {
    return Formula.of("extend " + source, source, Dependence.SUM, (a, b, c) -> a).widening();
  }

  private static long saturate(long value, Width source, Width result) {
    if (value < 0 && !source.signed()) {
      return result.equals(source) ? value : result.max();
    }
    return result.clamp(value);
  }

  private static Formula.Lane toInteger(PtxInstruction at, Width result, PtxType from) {
    FloatFormat format = PtxFloats.format(from);
    Rounding rounding = PtxFloats.rounding(at);
    boolean flushes = at.has("ftz");
    boolean fullRange = result.bits() == Long.SIZE && !result.signed();
    long ifNan = result.bits() == Long.SIZE || format.isDouble() ? 1L << result.bits() - 1 : 0;
    return (a, b, c) -> {
      double whole = rounding.toWhole(format.decode(flushes ? format.flush(a) : a));
      if (Double.isNaN(whole)) {
        return result.extend(ifNan);
      }
      return fullRange && whole >= 0x1p63
          ? (long) (whole - 0x1p63) | Long.MIN_VALUE
          : result.clamp((long) whole);
    };
  }

  private static Formula.Lane toFloat(PtxInstruction at, PtxType to, PtxType from) {
    FloatFormat format = PtxFloats.format(to);
    Rounding rounding = PtxFloats.rounding(at);
    if (!from.isFloat()) {
      boolean signed = from.isSigned();
      return FloatFormulas.limited(
          at, format, (a, b, c) -> fromInteger(format, rounding, a, signed));
    }
    FloatFormat source = PtxFloats.format(from);
    boolean whole = Stream.of("rni", "rzi", "rmi", "rpi").anyMatch(at::has);
    boolean flushesSource = at.has("ftz") && from == PtxType.F32;
    boolean flushesResult = at.has("ftz") && to == PtxType.F32;
    double limit = at.has("satfinite") ? format.maxFinite() : Double.POSITIVE_INFINITY;
    Formula.Lane lane =
        (a, b, c) -> {
          double value = source.decode(flushesSource ? source.flush(a) : a);
          value = Math.max(-limit, Math.min(limit, whole ? rounding.toWhole(value) : value));
          long bits =
              rounding == Rounding.NEAREST_EVEN
                  ? format.encode(value)
                  : format.encode(value, 0, rounding);
          return flushesResult ? format.flush(bits) : bits;
        };
    return FloatFormulas.limited(at, format, lane);
  }

  private static long fromInteger(
      FloatFormat format, Rounding rounding, long value, boolean signed) {
    if (value >>> 53 == 0 && rounding == Rounding.NEAREST_EVEN) {
      return format.encode((double) value);
    }
    double high = (double) (signed ? value >> 32 : value >>> 32) * 0x1p32;
    double low = (double) (value & 0xffffffffL);
    double nearest = high + low;
    return format.encode(nearest, high - nearest + low, rounding);
  }
}
