package dev.warpsweep.isa.sass;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import org.jspecify.annotations.Nullable;

/**
 * A kind of arithmetic: the pipe that does it, and its rate as a multiple of a figure in a GPU's
 * file. A row gives one multiple for all generations, or one for each of compute capabilities 7.0,
 * 7.5, 8.0, 8.6, 8.9, 9.0, 10.0 and 12.0.
 *
 * <p>The multiples follow from "Throughput of Native Arithmetic Instructions" in NVIDIA's CUDA C++
 * Best Practices Guide, and those of tensor cores from the peak rates in its whitepapers.
 */
public enum Throughput {
  ISSUE_ONLY(Pipe.NONE, Key.SM_SCHEDULERS, Double.POSITIVE_INFINITY),
  /** A warp's instruction every other cycle. */
  UNIFORM(Pipe.UNIFORM, Key.SM_SCHEDULERS, 16),

  FP32(Pipe.FMA, Key.SM_FP32_LANES, 1),
  FP32_PAIRS(Pipe.FMA, Key.SM_FP32_LANES, 0.5),
  FP16_PAIRS(Pipe.FMA, Key.SM_FP32_LANES, 1, 1, 2, 0.5, 0.5, 1, 0.5, 0.5),
  BF16_PAIRS(Pipe.FMA, Key.SM_FP32_LANES, 1, 1, 1, 0.5, 0.5, 1, 0.5, 0.5),
  FP16_TO_FP32(Pipe.FMA, Key.SM_FP32_LANES, 1, 1, 1, 0.5, 0.5, 0.5, 0.5, 0.5),
  FP64(Pipe.FP64, Key.SM_FP64_LANES, 1),

  /** Shifts, logic, sums of three, and all else that the integer pipe does. */
  LOGIC(Pipe.ALU, Key.SM_INT_LANES, 1),
  /** Sums of two, comparisons and moves, which on 12.0 every lane can do. */
  SIMPLE_INTEGER(Pipe.ALU, Key.SM_INT_LANES, 1, 1, 1, 1, 1, 1, 1, 2),
  MULTIPLY(Pipe.FMA_HEAVY, Key.SM_INT_LANES, 1),
  WIDE_MULTIPLY(Pipe.FMA_HEAVY, Key.SM_INT_LANES, 0.5),

  SPECIAL(Pipe.SPECIAL, Key.SM_SPECIAL_LANES, 1),
  FP64_CONVERSION(Pipe.SPECIAL, Key.SM_SPECIAL_LANES, 1, 0.125, 1, 0.125, 0.125, 1, 1, 0.125),

  TENSOR_FP64(Pipe.FP64, Key.SM_FP64_LANES, 1, 1, 2, 1, 1, 2, 1, 1),
  TENSOR_TF32(Pipe.TENSOR, Key.SM_TENSOR_FMAS, 0.5),
  TENSOR_16_BIT_FLOAT_SUMS(Pipe.TENSOR, Key.SM_TENSOR_FMAS, 1),
  TENSOR_8_BIT_FLOAT_SUMS(Pipe.TENSOR, Key.SM_TENSOR_FMAS, 2),

  // GeForce cards slow only the three rows above, and run these at the tensor cores' full rate.
  TENSOR_16_BIT(Pipe.TENSOR, Key.SM_TENSOR_FMAS, Key.SM_TENSOR_HALF_SUM_RATIO, 1),
  TENSOR_8_BIT(Pipe.TENSOR, Key.SM_TENSOR_FMAS, Key.SM_TENSOR_HALF_SUM_RATIO, 2),
  TENSOR_4_BIT(Pipe.TENSOR, Key.SM_TENSOR_FMAS, Key.SM_TENSOR_HALF_SUM_RATIO, 4),
  TENSOR_1_BIT(Pipe.TENSOR, Key.SM_TENSOR_FMAS, Key.SM_TENSOR_HALF_SUM_RATIO, 16);

  /** The first compute capability of each column. One that has no column takes the one before. */
  private static final int[] GENERATIONS = {70, 75, 80, 86, 89, 90, 100, 120};

  private final Pipe pipe;
  private final Key basis;
  private final @Nullable Key factor;

  @SuppressWarnings("ImmutableEnumChecker") // Never written.
  private final double[] multiples;

  Throughput(Pipe pipe, Key basis, double... multiples) {
    this(pipe, basis, null, multiples);
  }

  Throughput(Pipe pipe, Key basis, @Nullable Key factor, double... multiples) {
    this.pipe = pipe;
    this.basis = basis;
    this.factor = factor;
    this.multiples = multiples;
  }

  public Pipe pipe() {
    return pipe;
  }

  /** What one SM finishes in a cycle: lanes' results, or a matrix product's multiply-adds. */
  public double perCycle(Architecture gpu) {
    int column = multiples.length - 1;
    while (GENERATIONS[column] > gpu.capability()) {
      column--;
    }
    return multiples[column] * gpu.real(basis) * (factor == null ? 1 : gpu.real(factor));
  }

  /** The cycles that one scheduler's share of the pipe takes for that many results. */
  public double cycles(double results, Architecture gpu) {
    return results * gpu.whole(Key.SM_SCHEDULERS) / perCycle(gpu);
  }
}
