package dev.warpsweep.isa.ptx;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The type of a register, a variable or an instruction's operands. */
public enum PtxType {
  PRED(1),
  B8(8),
  B16(16),
  B32(32),
  B64(64),
  B128(128),
  U8(8),
  U16(16),
  U32(32),
  U64(64),
  S8(8),
  S16(16),
  S32(32),
  S64(64),
  U16X2(32),
  S16X2(32),
  F16(16),
  F16X2(32),
  BF16(16),
  BF16X2(32),
  TF32(32),
  F32(32),
  F64(64),
  E4M3(8),
  E5M2(8),
  E4M3X2(16),
  E5M2X2(16),
  U4(4),
  S4(4),
  B1(1);

  private static final Map<String, PtxType> BY_NAME =
      Arrays.stream(values()).collect(Collectors.toMap(PtxType::toString, type -> type));

  private final int bits;

  PtxType(int bits) {
    this.bits = bits;
  }

  /** The type that a modifier, without its dot, names. */
  public static @Nullable PtxType named(String modifier) {
    return BY_NAME.get(modifier);
  }

  public int bits() {
    return bits;
  }

  public int bytes() {
    return (bits + 7) / 8;
  }

  public boolean isSigned() {
    return name().charAt(0) == 'S';
  }

  public boolean isFloat() {
    return compareTo(F16) >= 0 && compareTo(E5M2X2) <= 0;
  }

  /** Whether a value is a pair of narrower ones. */
  public boolean isPacked() {
    return name().endsWith("X2");
  }

  /** The type of each half of a pair, or else this type. */
  public PtxType element() {
    return isPacked() ? valueOf(name().replace("X2", "")) : this;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
