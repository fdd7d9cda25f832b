package dev.warpsweep.trace;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** Blocks that follow one template, as a few boxes of the grid. */
public record BlockGroup(BlockTemplate template, List<Box> boxes) {
  /** Blocks that fill a box of the grid, from the corner {@code firstBlock}. */
  public record Box(long firstBlock, long[] extents) {
    long blocks() {
      return extents[0] * extents[1] * extents[2];
    }
  }

  /** Gathers runs, which must be in rising order, by their template. */
  public static List<BlockGroup> of(List<BlockRun> runs) {
    List<BlockGroup> groups = new ArrayList<>();
    IdentityHashMap<BlockTemplate, BlockGroup> known = new IdentityHashMap<>();
    for (BlockRun run : runs) {
      BlockStrides strides = run.template().strides();
      if (strides == null) {
        Box one = new Box(run.firstBlock(), new long[] {run.count(), 1, 1});
        groups.add(new BlockGroup(run.template(), List.of(one)));
        continue;
      }
      BlockGroup group = known.get(run.template());
      if (group == null) {
        group = new BlockGroup(run.template(), new ArrayList<>());
        known.put(run.template(), group);
        groups.add(group);
      }
      group.add(run, strides.grid());
    }
    return groups;
  }

  public long blocks() {
    long blocks = 0;
    for (Box box : boxes) {
      blocks += box.blocks();
    }
    return blocks;
  }

  /**
   * A run is at most the rest of a row, the rest of a plane, whole planes, rows, and a part row.
   */
  private void add(BlockRun run, Dim3 grid) {
    long row = grid.x();
    long plane = row * grid.y();
    for (long block = run.firstBlock(); block < run.endBlock(); ) {
      long left = run.endBlock() - block;
      long x = Math.min(left, row - block % row);
      long y = x < row ? 1 : Math.min(left, plane - block % plane) / row;
      long z = x * y < plane ? 1 : left / plane;
      boxes.add(new Box(block, new long[] {x, y, z}));
      if (block % plane >= row) {
        joinLastTwo(1, row);
      }
      joinLastTwo(2, plane);
      block += x * y * z;
    }
  }

  /** Makes one box of the last two, if the second continues the first along an axis. */
  private void joinLastTwo(int axis, long strideBlocks) {
    if (boxes.size() < 2) {
      return;
    }
    Box first = boxes.get(boxes.size() - 2);
    Box second = boxes.get(boxes.size() - 1);
    int across = axis == 1 ? 2 : 1;
    if (first.firstBlock + first.extents[axis] * strideBlocks == second.firstBlock
        && first.extents[0] == second.extents[0]
        && first.extents[across] == second.extents[across]) {
      first.extents[axis] += second.extents[axis];
      boxes.remove(boxes.size() - 1);
    }
  }
}
