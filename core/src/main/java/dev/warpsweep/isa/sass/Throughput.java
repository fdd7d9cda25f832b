package dev.warpsweep.isa.sass;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;

/**
 * A kind of arithmetic: the pipe that does it, and its rate as a multiple of a figure in a GPU's
 * file.
 */
public enum Throughput {
  ISSUE_ONLY(Pipe.NONE, Key.SM_SCHEDULERS, Double.POSITIVE_INFINITY),
  /** A warp's instruction every other cycle. */
  UNIFORM(Pipe.UNIFORM, Key.SM_SCHEDULERS, 16),
  FP32(Pipe.FMA, Key.SM_FP32_LANES, 1),
  FP64(Pipe.FP64, Key.SM_FP64_LANES, 1),
  LOGIC(Pipe.ALU, Key.SM_INT_LANES, 1),
  MULTIPLY(Pipe.FMA_HEAVY, Key.SM_INT_LANES, 1),
  WIDE_MULTIPLY(Pipe.FMA_HEAVY, Key.SM_INT_LANES, 0.5),
  SPECIAL(Pipe.SPECIAL, Key.SM_SPECIAL_LANES, 1),
  TENSOR_FP64(Pipe.FP64, Key.SM_FP64_LANES, 2),
  TENSOR_TF32(Pipe.TENSOR, Key.SM_TENSOR_FMAS, 0.5),
  TENSOR_FP16(Pipe.TENSOR, Key.SM_TENSOR_FMAS, 1),
  TENSOR_8_BIT(Pipe.TENSOR, Key.SM_TENSOR_FMAS, 2);

  private final Pipe pipe;
  private final Key basis;
  private final double multiple;

  Throughput(Pipe pipe, Key basis, double multiple) {
    this.pipe = pipe;
    this.basis = basis;
    this.multiple = multiple;
  }

  public Pipe pipe() {
    return pipe;
  }

  /** What one SM finishes in a cycle: lanes' results, or a matrix product's multiply-adds. */
  public double perCycle(Architecture gpu) {
    return multiple * gpu.real(basis);
  }
}
