package dev.warpsweep.capture.cpu;

import org.jspecify.annotations.Nullable;

/** Looks for shared shapes in one register's values, and mostly gives up if they never repeat. */
final class ShapeFinder {
  private static final int NEW_SHAPE_COST = 128;
  private static final int REPEAT_REWARD = 32;
  private static final int MAX_CREDIT = 256 * NEW_SHAPE_COST;

  private final Shapes shapes;
  private final int bits;
  private Shape last = Shape.UNIFORM;
  private int credit = MAX_CREDIT;

  ShapeFinder(Shapes shapes, int bits) {
    this.shapes = shapes;
    this.bits = bits;
  }

  @Nullable Shape find(long[] lanes) {
    if (credit < 0) {
      credit++;
      return null;
    }
    long[] expected = last.offsets;
    long differences = 0;
    for (int lane = 0; lane < Shape.LANES; lane++) {
      differences |= lanes[lane] - lanes[0] - expected[lane];
    }
    long created = shapes.created();
    Shape found = differences << Long.SIZE - bits == 0 ? last : shapes.of(lanes, bits);
    credit += shapes.created() == created ? REPEAT_REWARD : -NEW_SHAPE_COST;
    credit = Math.min(credit, MAX_CREDIT);
    if (found != null) {
      last = found;
    }
    return found;
  }
}
