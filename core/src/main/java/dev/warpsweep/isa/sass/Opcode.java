package dev.warpsweep.isa.sass;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.CacheOperator;
import dev.warpsweep.trace.Instruction;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Space;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A mnemonic with its modifiers, such as {@code LDG.E.128}, and all that follows from them. There
 * is one instance for each text.
 */
public final class Opcode {
  /** A trace adds this modifier to a read of a clock that is in a loop, and steers. */
  public static final String STEERING_CLOCK = "CLOCK";

  private static final Map<String, Opcode> PARSED = new ConcurrentHashMap<>();

  /** The m, n and k of a matrix product, as in {@code 16816} or {@code 16x8x16}. */
  private static final Pattern SHAPE = Pattern.compile("(16|8)x?(8)x?(\\d{1,3})");

  private final String text;
  private final Mnemonic mnemonic;
  private final List<String> modifiers;
  private final int matrixFmas;
  private final Throughput throughput;
  private final List<Feature> features;

  private Opcode(String text) {
    this.text = text;
    List<String> parts = List.of(text.split("\\.", -1));
    mnemonic = Mnemonic.named(parts.get(0));
    modifiers = parts.subList(1, parts.size());
    // Volta's product with half sums takes two steps where that with float sums takes four.
    int scale = is(Mnemonic.HMMA) && has("884") && !has("F32") ? 2 : 1;
    matrixFmas = scale * matrixFmas(modifiers);
    throughput = chooseThroughput();
    features = findFeatures();
  }

  public static Opcode of(String text) {
    return PARSED.computeIfAbsent(text, Opcode::new);
  }

  public static Opcode of(Instruction instruction) {
    return of(instruction.opcode());
  }

  public Mnemonic mnemonic() {
    return mnemonic;
  }

  /**
   * False if the table lacks the mnemonic, or if a matrix product has no shape that can be read.
   */
  public boolean isKnown() {
    if (WarpgroupProduct.isNamedBy(mnemonic)) {
      return WarpgroupProduct.of(this).isPresent();
    }
    return mnemonic != Mnemonic.UNKNOWN && (matrixFmas > 0 || !isMatrixProduct());
  }

  public List<String> modifiers() {
    return modifiers;
  }

  public boolean is(Mnemonic other) {
    return mnemonic == other;
  }

  public boolean has(String modifier) {
    return modifiers.contains(modifier);
  }

  public boolean hasAny(String... candidates) {
    return Arrays.stream(candidates).anyMatch(modifiers::contains);
  }

  public Throughput throughput() {
    return throughput;
  }

  public Pipe pipe() {
    return throughput.pipe();
  }

  /** The cycles for which one warp's instruction holds its scheduler's share of the pipe. */
  public double pipeCycles(Architecture gpu) {
    if (!isMatrixProduct()) {
      return throughput.cycles(LanePattern.LANES, gpu);
    }
    // Half of a sparse matrix is zeros, which the tensor cores skip.
    return throughput.cycles(has("SP") ? matrixFmas / 2.0 : matrixFmas, gpu);
  }

  /**
   * Floating-point operations for each active lane. A sparse product counts as if it were dense.
   */
  public int flops() {
    if (isMatrixProduct()) {
      return mnemonic.row.flops * matrixFmas / LanePattern.LANES;
    }
    if (WarpgroupProduct.isNamedBy(mnemonic)) {
      return WarpgroupProduct.of(this).map(WarpgroupProduct::flopsPerLane).orElse(0);
    }
    return throughput == Throughput.FP16_TO_FP32 ? 0 : mnemonic.row.flops;
  }

  public boolean isMatrixProduct() {
    return pipe() == Pipe.TENSOR || throughput == Throughput.TENSOR_FP64;
  }

  public Latency latency() {
    return mnemonic.row.latency;
  }

  public Wait waitKind() {
    return switch (mnemonic.row.waitKind) {
      case BARRIER -> has("ARV") ? Wait.BARRIER_ARRIVAL : Wait.BARRIER;
      case DEVICE_FENCE -> has("CTA") ? Wait.BLOCK_FENCE : Wait.DEVICE_FENCE;
      default -> mnemonic.row.waitKind;
    };
  }

  /** Whether the lanes that execute it may go anywhere but to the next instruction. */
  public boolean branches() {
    return mnemonic.row.branches;
  }

  /** The hardware that it needs, which tells the compute capabilities that have it. */
  public List<Feature> features() {
    return features;
  }

  /** Empty for an instruction that addresses no memory. */
  public Optional<MemoryOperation> memory() {
    if (is(Mnemonic.CCTL) && hasAny("PF1", "PF2", "PML2")) {
      return Optional.of(new MemoryOperation(Space.GLOBAL, Access.PREFETCH, Integer.BYTES));
    }
    return Optional.ofNullable(mnemonic.row.access)
        .map(access -> new MemoryOperation(mnemonic.row.space, access, widthBytes()));
  }

  public CacheOperator cacheOperator() {
    if (has("CV") || (has("STRONG") && has("SYS"))) {
      return CacheOperator.VOLATILE;
    } else if (hasAny("CG", "BYPASS") || (has("STRONG") && has("GPU"))) {
      return CacheOperator.L2_ONLY;
    } else if (hasAny("EF", "CS", "LU")) {
      return CacheOperator.STREAMING;
    }
    return hasAny("CONSTANT", "CI") ? CacheOperator.READ_ONLY : CacheOperator.ALL;
  }

  /** How many 8x8 matrices an {@code LDSM} or {@code STSM} moves. */
  public int matrices() {
    return has("4") ? 4 : has("2") ? 2 : 1;
  }

  @Override
  public String toString() {
    return text;
  }

  private Throughput chooseThroughput() {
    Throughput plain = mnemonic.row.throughput;
    return switch (mnemonic) {
      case IMAD -> hasAny("WIDE", "HI") ? Throughput.WIDE_MULTIPLY : plain;
      case IADD, ISETP, IMNMX, MOV, SEL ->
          hasAny("64", "S64", "U64", "X") ? Throughput.LOGIC : plain;
      case F2F, F2I, I2F, FRND -> has("F64") ? Throughput.FP64_CONVERSION : plain;
      case HADD2, HMUL2, HFMA2 -> {
        if (is(Mnemonic.HADD2) && has("F32")) {
          yield Throughput.FP16_TO_FP32;
        }
        yield has("BF16_V2") ? Throughput.BF16_PAIRS : plain;
      }
      case HMMA -> {
        if (has("TF32")) {
          yield Throughput.TENSOR_TF32;
        }
        yield has("F32") ? Throughput.TENSOR_16_BIT_FLOAT_SUMS : plain;
      }
      // With scale factors (SF), float sums run at the full rate.
      case QMMA -> has("F32") && !has("SF") ? Throughput.TENSOR_8_BIT_FLOAT_SUMS : plain;
      case IMMA -> hasAny("S4", "U4") ? Throughput.TENSOR_4_BIT : plain;
      default -> plain;
    };
  }

  private List<Feature> findFeatures() {
    return Stream.concat(
            Stream.ofNullable(mnemonic.row.feature), modifiers.stream().map(this::featureNamedBy))
        .filter(Objects::nonNull)
        .distinct()
        .toList();
  }

  private @Nullable Feature featureNamedBy(String modifier) {
    Access access = mnemonic.row.access;
    boolean atomic = access == Access.ATOMIC || access == Access.REDUCTION;
    return switch (modifier) {
      case "TANH" -> Feature.TANH;
      case "BF16", "BF16_V2" -> Feature.BFLOAT16;
      case "TF32" -> Feature.TF32;
      case "E4M3", "E5M2" -> Feature.FP8;
      case "E2M1", "E2M3", "E3M2" -> isMatrixProduct() ? Feature.SCALED_TENSOR : Feature.FP4_FP6;
      case "SF" -> isMatrixProduct() ? Feature.SCALED_TENSOR : null;
      case "SP" -> isMatrixProduct() ? Feature.SPARSE_TENSOR : null;
      case "S4", "U4" -> isMatrixProduct() ? Feature.INT4_TENSOR : null;
      case "BF16x2", "BF16x4", "BF16x8", "F16x4", "F16x8", "F32x2", "F32x4", "128" ->
          atomic ? Feature.NEWER_ATOMICS : null;
      case "256" -> access != null ? Feature.WIDE_ACCESSES : null;
      default -> null;
    };
  }

  private int widthBytes() {
    if (is(Mnemonic.LDSM) || is(Mnemonic.STSM)) {
      return 16; // Each lane names one row of a matrix.
    }
    return modifiers.stream()
        .mapToInt(Opcode::bytesNamedBy)
        .filter(bytes -> bytes > 0)
        .findFirst()
        .orElse(Integer.BYTES);
  }

  private static int bytesNamedBy(String modifier) {
    return switch (modifier) {
      case "U8", "S8" -> 1;
      case "U16", "S16" -> 2;
      case "64", "U64", "S64", "F64", "F32x2", "F16x4", "BF16x4" -> 8;
      case "128", "F32x4", "F16x8", "BF16x8" -> 16;
      case "256" -> 32;
      default -> 0;
    };
  }

  /** The multiply-adds of the shape among the modifiers; 0 if there is none. */
  private static int matrixFmas(List<String> modifiers) {
    for (String modifier : modifiers) {
      Matcher shape = SHAPE.matcher(modifier);
      if (shape.matches()) {
        return IntStream.rangeClosed(1, 3)
            .map(side -> Integer.parseInt(shape.group(side)))
            .reduce(1, (a, b) -> a * b);
      }
    }
    return 0;
  }
}
