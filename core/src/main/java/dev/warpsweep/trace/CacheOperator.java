package dev.warpsweep.trace;

/** How an access asks to be cached. */
public enum CacheOperator {
  /** In L1 and L2: no operator, {@code .ca} or {@code .wb}. */
  ALL,
  /** {@code .nc}: through L1, of data that the kernel does not write. */
  READ_ONLY,
  /** {@code .cg}: in L2 only. */
  L2_ONLY,
  /** {@code .cs} and {@code .lu}: first to be evicted. */
  STREAMING,
  /** {@code .cv} and {@code volatile}: never served by L1. */
  VOLATILE
}
