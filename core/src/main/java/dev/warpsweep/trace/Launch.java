package dev.warpsweep.trace;

import java.io.Serializable;
import java.util.List;

/**
 * One kernel launch.
 *
 * @param carveoutPct the preferred shared-memory carve-out, or {@link #DRIVER_CHOOSES}
 * @param variables the kernel's named shared, local and constant variables
 * @param sample the runs of blocks that the trace holds, in rising order; empty if it holds all
 */
public record Launch(
    String kernel,
    Dim3 grid,
    Dim3 block,
    int dynamicSharedBytes,
    int carveoutPct,
    Resources resources,
    List<Variable> variables,
    List<Run> sample)
    implements Serializable {
  public static final int DRIVER_CHOOSES = -1;

  /** A named range of a space other than the global one. */
  public record Variable(String name, Space space, long offset, long bytes)
      implements Serializable {}

  /**
   * Consecutive blocks from {@code firstBlock} on: a warm-up that is replayed but not counted, then
   * the counted ones, which stand for {@code representedBlocks} of the grid.
   */
  public record Run(long firstBlock, long warmUpBlocks, long countedBlocks, long representedBlocks)
      implements Serializable {}

  public int warpsPerBlock() {
    return (int) ((block.count() + LanePattern.LANES - 1) / LanePattern.LANES);
  }
}
