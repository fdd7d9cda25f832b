package dev.warpsweep.capture.cpu;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The shared shapes of one execution, and which shape each calculation gave for which inputs. Both
 * tables may forget, which costs time but changes no result.
 */
final class Shapes {
  private static final int SHAPE_BITS = 14;
  private static final int OUTCOME_BITS = 15;
  private static final long MIX = 0x9e3779b97f4a7c15L;

  /** The shape of a calculation's result, for inputs that agree in all that it depends on. */
  record Outcome(
      int calculation, Shape a, Shape b, Shape c, long keyA, long keyB, long keyC, Shape result) {
    boolean isFor(Shape ofA, Shape ofB, Shape ofC, long forA, long forB, long forC) {
      return a == ofA && b == ofB && c == ofC && keyA == forA && keyB == forB && keyC == forC;
    }
  }

  static final Outcome NO_OUTCOME =
      new Outcome(-1, new Shape(), Shape.UNIFORM, Shape.UNIFORM, 0, 0, 0, Shape.UNIFORM);

  private final @Nullable Shape[] shapes = new Shape[1 << SHAPE_BITS];
  private final Outcome[] outcomes = new Outcome[1 << OUTCOME_BITS];
  private final long[] offsets = new long[Shape.LANES];
  private int calculations;
  private long created;

  Shapes() {
    Arrays.fill(outcomes, NO_OUTCOME);
  }

  /** The shared shape of some lanes, of which {@code bits} bits count; null if too spread out. */
  @Nullable Shape of(long[] lanes, int bits) {
    int unused = Long.SIZE - bits;
    long mixed = 0;
    long magnitudes = 0;
    for (int lane = 0; lane < Shape.LANES; lane++) {
      long offset = lanes[lane] - lanes[0] << unused >> unused;
      offsets[lane] = offset;
      mixed = Long.rotateLeft(mixed, 7) + offset * MIX;
      magnitudes |= Math.abs(offset);
    }
    if (magnitudes == 0) {
      return Shape.UNIFORM;
    }
    int hash = (int) (mixed * MIX >>> Integer.SIZE);
    int slot = hash >>> Integer.SIZE - SHAPE_BITS;
    for (int way = 0; way < 2; way++) {
      Shape known = shapes[slot ^ way];
      if (known != null && known.hash == hash && Arrays.equals(known.offsets, offsets)) {
        return known;
      }
    }
    created++;
    if (magnitudes < 0 || magnitudes >= Shape.MAX_OFFSET) {
      return null;
    }
    shapes[slot ^ 1] = shapes[slot];
    shapes[slot] = new Shape(offsets.clone(), hash);
    return shapes[slot];
  }

  /** How often {@link #of} has met lanes that it did not know. */
  long created() {
    return created;
  }

  int nextCalculation() {
    return calculations++;
  }

  static int slot(int calculation, Shape a, Shape b, Shape c, long keyA, long keyB, long keyC) {
    long mixed = (calculation * MIX + a.hash + 31L * b.hash + 961L * c.hash + keyA) * MIX;
    mixed = (Long.rotateLeft(mixed, 29) + keyB + 8191 * keyC) * MIX;
    return (int) (mixed >>> Long.SIZE - OUTCOME_BITS);
  }

  Outcome outcome(int slot) {
    return outcomes[slot];
  }

  void remember(int slot, Outcome outcome) {
    outcomes[slot] = outcome;
  }
}
