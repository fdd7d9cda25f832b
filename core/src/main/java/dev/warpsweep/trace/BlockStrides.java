package dev.warpsweep.trace;

/**
 * How origins move from one block of a grid to the next.
 *
 * @param block the linear index of the block that they move from
 * @param bySite for x, y and z, how far each site's requests move when that index grows by one
 */
public record BlockStrides(Dim3 grid, long block, long[][] bySite) {
  public static final int AXES = 3;

  /** Adds to the origin of each of the {@code sites} how far it has moved in another block. */
  void move(long other, int[] sites, long[] origins) {
    for (int axis = 0; axis < AXES; axis++) {
      long distance = distance(other, axis);
      for (int slot = 0; distance != 0 && slot < sites.length; slot++) {
        origins[slot] += distance * bySite[axis][sites[slot]];
      }
    }
  }

  /** How far a site's requests have moved in another block. */
  public long shift(long other, int site) {
    long shift = 0;
    for (int axis = 0; axis < AXES; axis++) {
      shift += bySite[axis][site] == 0 ? 0 : distance(other, axis) * bySite[axis][site];
    }
    return shift;
  }

  /** How many blocks further along an axis another block is. */
  long distance(long other, int axis) {
    return grid.indexOf(other, axis) - grid.indexOf(block, axis);
  }
}
