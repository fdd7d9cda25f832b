package dev.warpsweep.results;

/** Takes ranges of addresses. */
interface RangeSink {
  void add(long address, long bytes);
}
