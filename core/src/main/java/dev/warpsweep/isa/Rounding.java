package dev.warpsweep.isa;

/** Where a value goes that lies between two that can be held. */
public enum Rounding {
  NEAREST_EVEN,
  NEAREST_AWAY,
  TOWARD_ZERO,
  DOWN,
  UP;

  public double toWhole(double value) {
    if (this == NEAREST_EVEN) {
      return Math.rint(value);
    } else if (this == NEAREST_AWAY) {
      return Math.copySign(Math.floor(Math.abs(value) + 0.5), value);
    }
    return goesUp(value) ? Math.ceil(value) : Math.floor(value);
  }

  /** For a directed mode: whether a value of this sign moves toward positive infinity. */
  public boolean goesUp(double value) {
    return this == UP || (this == TOWARD_ZERO && value < 0);
  }
}
