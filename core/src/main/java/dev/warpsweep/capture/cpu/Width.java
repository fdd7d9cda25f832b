package dev.warpsweep.capture.cpu;

import dev.warpsweep.isa.ptx.PtxType;

/** How many bits of a register an instruction reads, and whether the highest is a sign. */
record Width(int bits, boolean signed) {
  static final Width BIT = new Width(1, false);
  static final Width U32 = new Width(32, false);
  static final Width S32 = new Width(32, true);
  static final Width S64 = new Width(64, true);

  static Width of(PtxType type) {
    return new Width(Math.min(type.bits(), Long.SIZE), type.isSigned());
  }

  long extend(long value) {
    int unused = Long.SIZE - bits;
    return signed ? value << unused >> unused : value << unused >>> unused;
  }

  long min() {
    return signed ? -1L << bits - 1 : 0;
  }

  /** For 64 unsigned bits, the largest that a {@code long} orders rightly. */
  long max() {
    return signed || bits == Long.SIZE ? (1L << bits - 1) - 1 : (1L << bits) - 1;
  }

  /** Whether no lane of a shared shape wraps around, given its extended base. */
  boolean holds(long base, Shape shape) {
    return base >= min() - shape.min && base <= max() - shape.max;
  }

  int compare(long a, long b) {
    return signed ? Long.compare(a, b) : Long.compareUnsigned(a, b);
  }

  long clamp(long value) {
    return Math.max(min(), Math.min(max(), value));
  }
}
