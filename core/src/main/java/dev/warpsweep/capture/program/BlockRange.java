package dev.warpsweep.capture.program;

/**
 * The blocks from {@code first} up to but not including {@code end}, by linear index, x fastest.
 */
public record BlockRange(long first, long end) {
  public long blocks() {
    return end - first;
  }
}
