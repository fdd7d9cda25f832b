package dev.warpsweep.trace;

import java.io.Serializable;
import java.util.List;
import java.util.function.Consumer;

/**
 * One kernel launch.
 *
 * @param carveoutPct the preferred shared-memory carve-out, or {@link #DRIVER_CHOOSES}
 * @param variables the kernel's named shared, local and constant variables
 * @param sample the runs of blocks that the trace holds, in rising order; empty if it holds all
 * @param residentBlocks how many blocks advanced in turns during capture; 0 if the trace does not
 *     depend on that
 * @param cooperative whether all its blocks must be resident at once
 * @param backend what traced it; empty for the one that {@link Manifest.Capture} names
 * @param untraced why it could not be traced, and so has no blocks; empty if it was
 * @param inexactBarriers whether the trace may show as several barriers what was one on the GPU, so
 *     that a block whose warps all wait at barriers is not deadlocked
 * @param cluster the extent of a thread block cluster in blocks, which divides the grid
 */
public record Launch(
    String kernel,
    Dim3 grid,
    Dim3 block,
    int dynamicSharedBytes,
    int carveoutPct,
    Resources resources,
    List<Variable> variables,
    List<Run> sample,
    long residentBlocks,
    boolean cooperative,
    String backend,
    String untraced,
    boolean inexactBarriers,
    Dim3 cluster)
    implements Serializable {
  public static final int DRIVER_CHOOSES = -1;

  /**
   * The resident blocks of a launch whose blocks only wait for flags, as any number of them can.
   */
  public static final long ANY_RESIDENT_BLOCKS = 1;

  /** A launch whose blocks do not depend on one another, traced by the trace's own back end. */
  public Launch(
      String kernel,
      Dim3 grid,
      Dim3 block,
      int dynamicSharedBytes,
      int carveoutPct,
      Resources resources,
      List<Variable> variables,
      List<Run> sample) {
    this(
        kernel,
        grid,
        block,
        dynamicSharedBytes,
        carveoutPct,
        resources,
        variables,
        sample,
        0,
        false,
        "",
        "",
        false,
        Dim3.ONE);
  }

  public Launch withResidentBlocks(long blocks, boolean isCooperative) {
    return changed(
        draft -> {
          draft.residentBlocks = blocks;
          draft.cooperative = isCooperative;
        });
  }

  public Launch withSample(List<Run> runs) {
    return changed(draft -> draft.sample = runs);
  }

  public Launch withBackend(String name) {
    return changed(draft -> draft.backend = name);
  }

  public Launch withResources(Resources other, int otherDynamicSharedBytes) {
    return changed(
        draft -> {
          draft.resources = other;
          draft.dynamicSharedBytes = otherDynamicSharedBytes;
        });
  }

  public Launch withInexactBarriers() {
    return changed(draft -> draft.inexactBarriers = true);
  }

  public Launch withCluster(Dim3 blocks) {
    return changed(draft -> draft.cluster = blocks);
  }

  public Launch untracedBecause(String reason) {
    return withSample(List.of()).changed(draft -> draft.untraced = reason);
  }

  private Launch changed(Consumer<LaunchDraft> change) {
    LaunchDraft draft = new LaunchDraft(this);
    change.accept(draft);
    return new Launch(
        kernel,
        grid,
        block,
        draft.dynamicSharedBytes,
        carveoutPct,
        draft.resources,
        variables,
        draft.sample,
        draft.residentBlocks,
        draft.cooperative,
        draft.backend,
        draft.untraced,
        draft.inexactBarriers,
        draft.cluster);
  }

  /** The parts of a launch that a copy may change. */
  private static final class LaunchDraft {
    int dynamicSharedBytes;
    Resources resources;
    List<Run> sample;
    long residentBlocks;
    boolean cooperative;
    String backend;
    String untraced;
    boolean inexactBarriers;
    Dim3 cluster;

    LaunchDraft(Launch from) {
      dynamicSharedBytes = from.dynamicSharedBytes;
      resources = from.resources;
      sample = from.sample;
      residentBlocks = from.residentBlocks;
      cooperative = from.cooperative;
      backend = from.backend;
      untraced = from.untraced;
      inexactBarriers = from.inexactBarriers;
      cluster = from.cluster;
    }
  }

  /** A named range of a space other than the global one. */
  public record Variable(String name, Space space, long offset, long bytes)
      implements Serializable {}

  /**
   * Consecutive blocks from {@code firstBlock} on: a warm-up that is replayed but not counted, then
   * the counted ones, which stand for {@code representedBlocks} of the grid.
   *
   * @param warmUpBytes about how much memory a warm-up touches
   * @param standInShare the share of the instructions that are in trips which were not executed,
   *     and which repeat earlier trips where data steers an address
   */
  public record Run(
      long firstBlock,
      long warmUpBlocks,
      long countedBlocks,
      long representedBlocks,
      long warmUpBytes,
      double standInShare)
      implements Serializable {
    /** A run in which every trip of every loop has its own addresses. */
    public Run(
        long firstBlock,
        long warmUpBlocks,
        long countedBlocks,
        long representedBlocks,
        long warmUpBytes) {
      this(firstBlock, warmUpBlocks, countedBlocks, representedBlocks, warmUpBytes, 0);
    }

    public Run withStandIns(double share) {
      return new Run(
          firstBlock, warmUpBlocks, countedBlocks, representedBlocks, warmUpBytes, share);
    }

    /** A run that suits any cache. */
    public Run(long firstBlock, long warmUpBlocks, long countedBlocks, long representedBlocks) {
      this(firstBlock, warmUpBlocks, countedBlocks, representedBlocks, Long.MAX_VALUE);
    }

    /** What a warm-up must touch: all of an L2, unless the buffers are too small to be evicted. */
    public static long bytesToWarm(long l2Bytes, List<Buffer> buffers) {
      return buffers.stream().mapToLong(Buffer::bytes).sum() <= l2Bytes / 4 ? 0 : l2Bytes;
    }
  }

  /** Whether the trace suits only GPUs that hold as many blocks at once as it was captured with. */
  public boolean dependsOnResidency() {
    return residentBlocks > ANY_RESIDENT_BLOCKS;
  }

  public int warpsPerBlock() {
    return block.warps();
  }
}
