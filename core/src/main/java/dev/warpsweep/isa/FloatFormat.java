package dev.warpsweep.isa;

/**
 * A binary floating-point format. All arithmetic is done in doubles and rounded here.
 *
 * @param padding unused low bits, as TF32 has within its 32
 * @param finite whether the highest exponent holds numbers, and only all ones is a NaN
 */
public record FloatFormat(int exponentBits, int fractionBits, int padding, boolean finite) {
  public static final FloatFormat F64 = new FloatFormat(11, 52, 0, false);
  public static final FloatFormat F32 = new FloatFormat(8, 23, 0, false);
  public static final FloatFormat TF32 = new FloatFormat(8, 10, 13, false);
  public static final FloatFormat F16 = new FloatFormat(5, 10, 0, false);
  public static final FloatFormat BF16 = new FloatFormat(8, 7, 0, false);
  public static final FloatFormat E4M3 = new FloatFormat(4, 3, 0, true);
  public static final FloatFormat E5M2 = new FloatFormat(5, 2, 0, false);

  public boolean isDouble() {
    return fractionBits == 52;
  }

  public long signBit() {
    return 1L << (exponentBits + fractionBits + padding);
  }

  public double minNormal() {
    return Math.scalb(1.0, 1 - bias());
  }

  public double maxFinite() {
    return decode(((finite ? allOnes() : infinity()) - 1) << padding);
  }

  public double decode(long bits) {
    if (isDouble()) {
      return Double.longBitsToDouble(bits);
    }
    return fractionBits == 23 ? Float.intBitsToFloat((int) bits) : decodeNarrow(bits);
  }

  /** The nearest value, ties to even. */
  public long encode(double value) {
    if (isDouble()) {
      return Double.doubleToRawLongBits(value);
    }
    if (fractionBits == 23 && !Double.isNaN(value)) {
      return Float.floatToRawIntBits((float) value);
    }
    return encodeNarrow(value, Rounding.NEAREST_EVEN);
  }

  /**
   * Rounds a double. Past the largest number lies infinity, or NaN in a {@link #finite} format; to
   * saturate instead, clamp the value to {@link #maxFinite} first.
   */
  public long encode(double value, Rounding rounding) {
    return encode(value, 0, rounding);
  }

  /** Rounds an exact value, given the double nearest to it and the sign of what that leaves out. */
  public long encode(double nearest, double excess, Rounding rounding) {
    if (!(excess > 0 || excess < 0)) {
      return isDouble() ? encode(nearest) : encodeNarrow(nearest, rounding);
    }
    double beyond = excess > 0 ? Math.nextUp(nearest) : Math.nextDown(nearest);
    if (isDouble()) {
      double sign = nearest == 0 ? excess : nearest;
      boolean moves = rounding != Rounding.NEAREST_EVEN && rounding.goesUp(sign) == (excess > 0);
      return encode(moves ? beyond : nearest);
    }
    // Rounding to an odd double first makes the second rounding the right one.
    return encodeNarrow(
        (Double.doubleToRawLongBits(nearest) & 1) == 0 ? beyond : nearest, rounding);
  }

  /** Turns the bits of a subnormal number into those of a zero of its sign. */
  public long flush(long bits) {
    return ((bits >>> padding) & infinity()) == 0 ? bits & signBit() : bits;
  }

  private double decodeNarrow(long bits) {
    long magnitude = (bits >>> padding) & allOnes();
    int exponent = (int) (magnitude >> fractionBits);
    long significand = magnitude - ((long) Math.max(0, exponent - 1) << fractionBits);
    double value = Math.scalb((double) significand, Math.max(exponent, 1) - bias() - fractionBits);
    if (finite ? magnitude == allOnes() : magnitude >= infinity()) {
      value = magnitude == infinity() ? Double.POSITIVE_INFINITY : Double.NaN;
    }
    return (bits & signBit()) == 0 ? value : -value;
  }

  private long encodeNarrow(double value, Rounding rounding) {
    if (Double.isNaN(value)) {
      return allOnes() << padding;
    }
    int exponent = Math.min(Math.max(Math.getExponent(value), 1 - bias()), bias() + 2);
    double significand = Math.abs(rounding.toWhole(Math.scalb(value, fractionBits - exponent)));
    // The significand's leading one, and any carry from rounding, add to the exponent field.
    long magnitude = ((long) (exponent + bias() - 1) << fractionBits) + (int) significand;
    if (!finite && magnitude >= infinity()) {
      boolean directed = rounding.compareTo(Rounding.TOWARD_ZERO) >= 0;
      boolean inward = directed && rounding.goesUp(value) == (value < 0) && Double.isFinite(value);
      magnitude = infinity() - (inward ? 1 : 0);
    }
    return (Double.doubleToRawLongBits(value) < 0 ? signBit() : 0)
        | (Math.min(magnitude, allOnes()) << padding);
  }

  private int bias() {
    return (1 << (exponentBits - 1)) - 1;
  }

  private long infinity() {
    return ((1L << exponentBits) - 1) << fractionBits;
  }

  private long allOnes() {
    return (1L << (exponentBits + fractionBits)) - 1;
  }
}
