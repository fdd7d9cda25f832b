package dev.warpsweep.trace;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One block as it is stored, which with strides stands for many. It takes over its arrays. Runs
 * share a template by being given the same object.
 *
 * @param origins warp by warp, one for each site on the warp's route
 * @param strides null for a block that stands only for itself
 */
public record BlockTemplate(BlockClass blockClass, long[] origins, @Nullable BlockStrides strides) {
  /**
   * A template for {@link ChunkBuilder#addBlocks}.
   *
   * @param warps those of the block whose linear index in the {@code grid} is {@code block}
   * @param stridesBySite for x, y and z, how far each site's requests move when that index grows by
   *     one
   */
  public static BlockTemplate of(
      List<RecordedWarp> warps, Dim3 grid, long block, long[][] stridesBySite) {
    BlockClass blockClass = new BlockClass(warps.stream().map(RecordedWarp::script).toList());
    long[][] strides = new long[BlockStrides.AXES][];
    for (int axis = 0; axis < strides.length; axis++) {
      strides[axis] = stridesBySite[axis].clone();
    }
    return new BlockTemplate(
        blockClass, originsOf(blockClass, warps), new BlockStrides(grid, block, strides));
  }

  static long[] originsOf(BlockClass blockClass, List<RecordedWarp> warps) {
    long[] origins = new long[blockClass.firstOrigin(warps.size())];
    for (int warp = 0; warp < warps.size(); warp++) {
      long[] own = warps.get(warp).origins;
      System.arraycopy(own, 0, origins, blockClass.firstOrigin(warp), own.length);
    }
    return origins;
  }
}
