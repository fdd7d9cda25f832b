package dev.warpsweep.capture.cpu;

import dev.warpsweep.capture.instrument.PtxBackend;
import dev.warpsweep.capture.instrument.PtxProgram;
import java.util.BitSet;

/**
 * Executes PTX on the JVM, a warp at a time, and only as much of it as decides addresses and
 * branches. See docs/cpu-backend.md.
 */
public final class CpuBackend implements PtxBackend {
  private final boolean computesOutputs;
  private final Limits limits;

  public CpuBackend() {
    this(false, Limits.DEFAULT);
  }

  CpuBackend(boolean computesOutputs, Limits limits) {
    this.computesOutputs = computesOutputs;
    this.limits = limits;
  }

  /** A back end that also computes all that kernels write, for {@link CpuExecution#read}. */
  public static CpuBackend computingOutputs() {
    return new CpuBackend(true, Limits.DEFAULT);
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
  public CpuExecution load(PtxProgram program) {
    return new CpuExecution(
        program, computesOutputs ? Targets.allBuffers(program) : new BitSet(), limits);
  }
}
