package dev.warpsweep.capture.cpu;

import dev.warpsweep.isa.ptx.PtxType;

/**
 * A matrix that the lanes of a warp hold between them.
 *
 * @param type of an element; a register holds as many as fit into 32 bits, or one double
 */
record Fragment(int[] registers, PtxType type, int rows, int columns, Order order) {
  /** Which lane and register hold which element. */
  enum Order {
    /** That of {@code mma} for its first factor. */
    LEFT,
    /** For its second factor. */
    RIGHT,
    /** For its sum. */
    SUM,
    /** For {@code wmma}, whose order is opaque: by rows, repeated until the registers are full. */
    ROWS
  }

  int perRegister() {
    return Math.max(1, Integer.SIZE / type.bits());
  }

  boolean isComplete() {
    int held = Shape.LANES * registers.length * perRegister();
    return order == Order.ROWS ? held >= rows * columns : held == rows * columns;
  }

  /** The bits of the elements, by rows. */
  long[] read(Warp warp) {
    long[] elements = new long[rows * columns];
    Width width = Width.of(type);
    for (int lane = Shape.LANES - 1; lane >= 0; lane--) {
      for (int register = 0; register < registers.length; register++) {
        long bits = warp.registers[registers[register]].lane(lane);
        for (int part = 0; part < perRegister(); part++) {
          elements[indexOf(lane, register, part)] = width.extend(bits >>> part * type.bits());
        }
      }
    }
    return elements;
  }

  void write(Warp warp, long[] elements) {
    Width width = new Width(type.bits(), false);
    for (int register = 0; register < registers.length; register++) {
      for (int lane = 0; lane < Shape.LANES; lane++) {
        long bits = 0;
        for (int part = 0; part < perRegister(); part++) {
          bits |= width.extend(elements[indexOf(lane, register, part)]) << part * type.bits();
        }
        warp.scratch.offsets[lane] = bits;
      }
      warp.setLanes(registers[register], warp.scratch);
    }
  }

  private int indexOf(int lane, int register, int part) {
    int packed = perRegister();
    int element = register * packed + part;
    int group = lane / 4;
    int inGroup = lane % 4;
    int halves = Math.max(1, rows / 8);
    return switch (order) {
      case LEFT ->
          (group + register % halves * 8) * columns
              + (register / halves * 4 + inGroup) * packed
              + part;
      case RIGHT -> ((register * 4 + inGroup) * packed + part) * columns + group;
      case SUM -> (group + element / 2 * 8) * columns + inGroup * 2 + element % 2;
      case ROWS -> (lane * registers.length * packed + element) % (rows * columns);
    };
  }
}
