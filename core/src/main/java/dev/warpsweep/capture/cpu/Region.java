package dev.warpsweep.capture.cpu;

/** A range of generic addresses that a kernel may touch. */
final class Region {
  static final Region NONE = new Region(0, 0);

  final long start;
  long bytes;

  Region(long start, long bytes) {
    this.start = start;
    this.bytes = bytes;
  }

  /** Whether it holds accesses of {@code width} from {@code first + min} to {@code first + max}. */
  boolean holds(long first, long min, long max, int width) {
    long offset = first - start;
    long room = bytes - width - offset;
    return (offset | room | offset + min | room - max) >= 0;
  }
}
