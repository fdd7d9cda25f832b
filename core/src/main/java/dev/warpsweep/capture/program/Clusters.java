package dev.warpsweep.capture.program;

import dev.warpsweep.trace.Dim3;

/**
 * How a grid falls into thread block clusters. Clusters, and the ranks within one, are counted with
 * x running fastest.
 */
public record Clusters(Dim3 grid, Dim3 shape) {
  /** The blocks in one cluster. */
  public int size() {
    return (int) shape.count();
  }

  /** The clusters along x, y and z. */
  public Dim3 counts() {
    return new Dim3(grid.x() / shape.x(), grid.y() / shape.y(), grid.z() / shape.z());
  }

  public int rankOf(long block) {
    long x = grid.indexOf(block, 0) % shape.x();
    long y = grid.indexOf(block, 1) % shape.y();
    long z = grid.indexOf(block, 2) % shape.z();
    return (int) ((z * shape.y() + y) * shape.x() + x);
  }

  /** The linear index of the block that has a rank in a cluster. */
  public long blockAt(long cluster, int rank) {
    Dim3 counts = counts();
    long x = counts.indexOf(cluster, 0) * shape.x() + shape.indexOf(rank, 0);
    long y = counts.indexOf(cluster, 1) * shape.y() + shape.indexOf(rank, 1);
    long z = counts.indexOf(cluster, 2) * shape.z() + shape.indexOf(rank, 2);
    return (z * grid.y() + y) * grid.x() + x;
  }

  /** A bit for each of x, y and z along which neighbouring blocks differ in rank. */
  public int axesOfRank() {
    return (shape.x() > 1 ? 1 : 0) | (shape.y() > 1 ? 2 : 0) | (shape.z() > 1 ? 4 : 0);
  }
}
