package dev.warpsweep.capture.cpu;

import dev.warpsweep.isa.ptx.PtxInstruction;

/** Where a value goes that lies between two that can be held. */
enum Rounding {
  NEAREST_EVEN,
  NEAREST_AWAY,
  TOWARD_ZERO,
  DOWN,
  UP;

  static Rounding of(PtxInstruction at) {
    if (at.has("rz") || at.has("rzi")) {
      return TOWARD_ZERO;
    } else if (at.has("rm") || at.has("rmi")) {
      return DOWN;
    } else if (at.has("rp") || at.has("rpi")) {
      return UP;
    }
    return at.has("rna") ? NEAREST_AWAY : NEAREST_EVEN;
  }

  double toWhole(double value) {
    if (this == NEAREST_EVEN) {
      return Math.rint(value);
    } else if (this == NEAREST_AWAY) {
      return Math.copySign(Math.floor(Math.abs(value) + 0.5), value);
    }
    return goesUp(value) ? Math.ceil(value) : Math.floor(value);
  }

  /** For a directed mode: whether a value of this sign moves toward positive infinity. */
  boolean goesUp(double value) {
    return this == UP || (this == TOWARD_ZERO && value < 0);
  }
}
