package dev.warpsweep.capture.instrument.lower;

/** Says that a log of the PTX cannot tell exactly what the machine code did, and why. */
public final class NotLowerable extends RuntimeException {
  private static final long serialVersionUID = 1;

  public NotLowerable(String reason) {
    super(reason, null, false, false);
  }

  static void unless(boolean accounted, String reason) {
    if (!accounted) {
      throw new NotLowerable(reason);
    }
  }
}
