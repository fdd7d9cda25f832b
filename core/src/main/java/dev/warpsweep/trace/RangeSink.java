package dev.warpsweep.trace;

/** Takes ranges of addresses. */
public interface RangeSink {
  void add(long address, long bytes);
}
