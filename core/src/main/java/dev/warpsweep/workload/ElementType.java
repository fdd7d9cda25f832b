package dev.warpsweep.workload;

import dev.warpsweep.BadInputException;
import dev.warpsweep.io.yaml.Scalars;
import dev.warpsweep.isa.FloatFormat;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The type of a scalar, or of a buffer's elements. */
public enum ElementType {
  INT8(1, "|i1", "char", "signed char", "int8_t"),
  UINT8(1, "|u1", "unsigned char", "uint8_t", "bool"),
  INT16(2, "<i2", "short", "int16_t"),
  UINT16(2, "<u2", "unsigned short", "uint16_t"),
  INT32(4, "<i4", "int", "int32_t"),
  UINT32(4, "<u4", "unsigned", "unsigned int", "uint32_t", "uint"),
  INT64(8, "<i8", "long", "long long", "int64_t", "ptrdiff_t"),
  UINT64(8, "<u8", "unsigned long", "unsigned long long", "size_t", "uint64_t"),
  FLOAT8_E4M3(1, "|V1", "__nv_fp8_e4m3"),
  FLOAT8_E5M2(1, "|V1", "__nv_fp8_e5m2"),
  FLOAT16(2, "<f2", "half", "__half"),
  BFLOAT16(2, "|V2", "__nv_bfloat16", "nv_bfloat16"),
  FLOAT32(4, "<f4", "float"),
  FLOAT64(8, "<f8", "double");

  private final int bytes;
  private final String numpyName;

  @SuppressWarnings("ImmutableEnumChecker") // List.of
  private final List<String> cudaNames;

  ElementType(int bytes, String numpyName, String... cudaNames) {
    this.bytes = bytes;
    this.numpyName = numpyName;
    this.cudaNames = List.of(cudaNames);
  }

  /** By its own name or its name in CUDA, so that one parameter can set both. */
  public static ElementType named(String name) {
    if (name.endsWith("*")) {
      throw new BadInputException(
          "found '" + name + "', expected the elements' type; 'count' makes it a pointer");
    } else if (name.matches("(u?(char|short|long|longlong|int)|float|double|half)[2-4]")) {
      throw new BadInputException(
          "found '%s', expected the type of one lane, with %c times the count or as many values"
              .formatted(name, name.charAt(name.length() - 1)));
    }
    return ofCuda(name).orElseGet(() -> Scalars.choice(name, ElementType.class));
  }

  /** For {@code sizeof} in an expression. */
  public static Optional<Long> bytesOf(String name) {
    return find(name).map(type -> (long) type.bytes);
  }

  private static Optional<ElementType> find(String name) {
    return ofCuda(name)
        .or(() -> Stream.of(values()).filter(type -> type.toString().equals(name)).findFirst());
  }

  public static Optional<ElementType> ofCuda(String name) {
    return Stream.of(values()).filter(type -> type.cudaNames.contains(name)).findFirst();
  }

  public int bytes() {
    return bytes;
  }

  public boolean isFloat() {
    return name().contains("FLOAT");
  }

  public boolean isUnsigned() {
    return name().startsWith("U");
  }

  String numpyName() {
    return numpyName;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean holds(long value) {
    int bits = bytes * Byte.SIZE;
    if (isUnsigned()) {
      return value >= 0 && (bits == Long.SIZE || value >> bits == 0);
    }
    return value >> (bits - 1) == value >> (Long.SIZE - 1);
  }

  /** The bits of the nearest value of this floating-point type, ties to even. */
  long bitsOf(double value) {
    return switch (this) {
      case FLOAT8_E4M3 -> saturated(FloatFormat.E4M3, value);
      case FLOAT8_E5M2 -> saturated(FloatFormat.E5M2, value);
      case FLOAT16 -> FloatFormat.F16.encode(value);
      case BFLOAT16 -> FloatFormat.BF16.encode(value);
      case FLOAT32 -> FloatFormat.F32.encode(value);
      default -> FloatFormat.F64.encode(value);
    };
  }

  /** CUDA's conversions to 8 bits stop at the largest number. */
  private static long saturated(FloatFormat format, double value) {
    return format.encode(Math.copySign(Math.min(Math.abs(value), format.maxFinite()), value));
  }

  /** Puts the low bytes of {@code bits}. */
  void put(ByteBuffer out, long bits) {
    switch (bytes) {
      case 1 -> out.put((byte) bits);
      case 2 -> out.putShort((short) bits);
      case 4 -> out.putInt((int) bits);
      default -> out.putLong(bits);
    }
  }
}
