package dev.warpsweep.capture.execute;

/**
 * Where the executor gives up.
 *
 * @param warpInstructions the most that one warp may execute; a GPU would take many minutes
 * @param unrepeatedInstructions the most of those that may lie outside trips that were jumped over
 * @param heldBytes the most global memory that is held at a time
 * @param jumps whether blocks and trips that provably repeat are jumped over. Without jumps the
 *     trace is the same, which is how the proofs are tested
 */
public record ExecutionLimits(
    long warpInstructions, long unrepeatedInstructions, long heldBytes, boolean jumps) {
  /** Variants are captured side by side, one on each core, and share a third of the heap. */
  public static final ExecutionLimits DEFAULT =
      new ExecutionLimits(
          1L << 40,
          1L << 32,
          Runtime.getRuntime().maxMemory()
              / 3
              / Math.min(4, Runtime.getRuntime().availableProcessors()),
          true);
}
