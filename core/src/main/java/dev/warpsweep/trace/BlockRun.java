package dev.warpsweep.trace;

import java.util.Arrays;

/**
 * Consecutive blocks that follow one template.
 *
 * @param firstBlock the linear index in the grid, x fastest
 */
public record BlockRun(long firstBlock, long count, BlockTemplate template) {
  public long endBlock() {
    return firstBlock + count;
  }

  public BlockClass blockClass() {
    return template.blockClass();
  }

  /** A warp of one of its blocks. */
  public RecordedWarp warp(long block, int warp) {
    BlockClass each = blockClass();
    long[] origins =
        Arrays.copyOfRange(template.origins(), each.firstOrigin(warp), each.firstOrigin(warp + 1));
    BlockStrides strides = template.strides();
    if (strides != null) {
      strides.move(block, each.script(warp).route.sites, origins);
    }
    return new RecordedWarp(each.script(warp), origins);
  }

  public BlockWork work() {
    BlockClass each = blockClass();
    return new BlockWork(firstBlock, count, each.id(), each.instructions(), each.requests());
  }
}
