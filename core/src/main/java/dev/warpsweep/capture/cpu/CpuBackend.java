package dev.warpsweep.capture.cpu;

import dev.warpsweep.capture.Backend;
import dev.warpsweep.capture.Program;
import java.util.BitSet;

/**
 * Executes PTX on the JVM, a warp at a time, and only as much of it as decides addresses and
 * branches. See docs/cpu-backend.md.
 */
public final class CpuBackend implements Backend {
  /** The PTX instructions that the warps of one block may execute in all. */
  public static final long MAX_BLOCK_INSTRUCTIONS = 100_000_000;

  private final boolean computesOutputs;
  private final long maxBlockInstructions;

  public CpuBackend() {
    this(false, MAX_BLOCK_INSTRUCTIONS);
  }

  CpuBackend(boolean computesOutputs, long maxBlockInstructions) {
    this.computesOutputs = computesOutputs;
    this.maxBlockInstructions = maxBlockInstructions;
  }

  /** A back end that also computes all that kernels write, for {@link CpuExecution#read}. */
  public static CpuBackend computingOutputs() {
    return new CpuBackend(true, MAX_BLOCK_INSTRUCTIONS);
  }

  @Override
  public String name() {
    return "cpu";
  }

  @Override
  public String device() {
    return "";
  }

  @Override
  public CpuExecution load(Program program) {
    return new CpuExecution(
        program,
        computesOutputs ? Targets.allBuffers(program) : new BitSet(),
        maxBlockInstructions);
  }
}
