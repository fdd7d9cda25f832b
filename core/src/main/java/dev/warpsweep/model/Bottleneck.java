package dev.warpsweep.model;

import dev.warpsweep.isa.sass.Pipe;
import java.util.Locale;

/** What limits a launch. All but the last two are units whose busy time a replay measures. */
public enum Bottleneck {
  BLOCK_LAUNCH,
  ISSUE,
  ALU,
  FMA,
  FP64,
  SPECIAL_FUNCTION,
  TENSOR,
  /** The data array and the tags, when global and local accesses take most of their time. */
  L1,
  /** The same data array, when shared accesses do. */
  SHARED,
  TEXTURE,
  CONSTANT,
  /** The links between SMs and L2. */
  CROSSBAR,
  TMA,
  /** The links between the SMs of a cluster. */
  CLUSTER,
  L2,
  ATOMICS,
  DRAM,
  HOST_BUS,
  /** No unit is busy most of the time: warps wait for their loads and for one another. */
  LATENCY,
  /** The kernel is so short that starting it takes most of its time. */
  KERNEL_LAUNCH;

  static Bottleneck of(Pipe pipe) {
    return switch (pipe) {
      case NONE, UNIFORM, EVEN_REGISTERS, ODD_REGISTERS -> ISSUE;
      case ALU -> ALU;
      case FMA, FMA_HEAVY -> FMA;
      case FP64 -> FP64;
      case SPECIAL -> SPECIAL_FUNCTION;
      case TENSOR -> TENSOR;
    };
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
