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
   *
   * @param warmUpBytes about how much memory a warm-up touches
   */
  public record Run(
      long firstBlock,
      long warmUpBlocks,
      long countedBlocks,
      long representedBlocks,
      long warmUpBytes)
      implements Serializable {
    /** A run that suits any cache. */
    public Run(long firstBlock, long warmUpBlocks, long countedBlocks, long representedBlocks) {
      this(firstBlock, warmUpBlocks, countedBlocks, representedBlocks, Long.MAX_VALUE);
    }

    /** What a warm-up must touch: all of an L2, unless the buffers are too small to be evicted. */
    public static long bytesToWarm(long l2Bytes, List<Buffer> buffers) {
      return buffers.stream().mapToLong(Buffer::bytes).sum() <= l2Bytes / 4 ? 0 : l2Bytes;
    }
  }

  public int warpsPerBlock() {
    return block.warps();
  }
}
