package dev.warpsweep.trace;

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

  public BlockWork work() {
    BlockClass each = blockClass();
    return new BlockWork(firstBlock, count, each.id(), each.instructions(), each.requests());
  }
}
