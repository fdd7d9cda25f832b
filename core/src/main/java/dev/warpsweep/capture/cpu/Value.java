package dev.warpsweep.capture.cpu;

import org.jspecify.annotations.Nullable;

/**
 * A register of one warp. Lane l holds {@code base + shape.offsets[l]}. Only the bits of the
 * register's width count, so whoever reads it extends it first. A predicate is one bit wide.
 */
final class Value {
  long base;
  Shape shape = Shape.UNIFORM;
  final ShapeFinder finder;

  /** Whether the register is read in a later basic block than it is written in. */
  final boolean outlivesBlock;

  private @Nullable Shape own;

  Value(ShapeFinder finder, boolean outlivesBlock) {
    this.finder = finder;
    this.outlivesBlock = outlivesBlock;
  }

  long lane(int lane) {
    return base + shape.offsets[lane];
  }

  /** The private shape that holds its lanes when they have no shared one. */
  Shape own() {
    if (own == null) {
      own = new Shape();
    }
    return own;
  }

  /** The lanes in which this predicate is true. */
  int trueLanes() {
    return -((int) base & 1) ^ (shape.shared ? shape.oddLanes : Shape.oddLanes(shape.offsets));
  }

  /** Writes all lanes but the {@code kept} ones. A private shape is copied. */
  void assign(long newBase, Shape newShape, int kept) {
    if (newShape.shared && (kept == 0 || (newShape == shape && newBase == base))) {
      base = newBase;
      shape = newShape;
      return;
    }
    Shape storage = own();
    long[] lanes = storage.offsets;
    if (kept == 0) {
      if (newShape != storage) {
        System.arraycopy(newShape.offsets, 0, lanes, 0, Shape.LANES);
      }
      base = newBase;
      shape = storage;
      return;
    }
    long[] before = shape.offsets;
    long[] after = newShape.offsets;
    for (int lane = 0; lane < Shape.LANES; lane++) {
      long keep = -(kept >>> lane & 1);
      lanes[lane] = base + before[lane] & keep | newBase + after[lane] & ~keep;
    }
    Shape found = finder.find(lanes);
    base = found == null ? 0 : lanes[0];
    shape = found == null ? storage : found;
  }
}
