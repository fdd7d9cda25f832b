package dev.warpsweep.capture.cpu;

import dev.warpsweep.trace.Space;
import org.jspecify.annotations.Nullable;

/**
 * The address operand of an instruction.
 *
 * @param bits the bits of the sum that count: an address in a window has 32
 * @param window what makes the address a generic one
 */
record Place(int register, long offset, long bits, long window) {
  static Place of(int register, long offset, @Nullable Space space) {
    long window = Symbols.window(space);
    return new Place(register, offset, window == 0 ? -1 : 0xffffffffL, window);
  }

  /** The generic address, given the register's value. */
  long generic(long value) {
    return window + (value + offset & bits);
  }

  long generic(Warp warp, int lane) {
    return generic(warp.registers[register].lane(lane));
  }
}
