package dev.warpsweep.trace;

/** What a site does to memory. */
public enum Access {
  LOAD,
  STORE,
  /** A read-modify-write that returns the old value. */
  ATOMIC,
  /** A read-modify-write that returns nothing. */
  REDUCTION,
  /** {@code ldmatrix}: each active lane gives one 16-byte row. */
  MATRIX_LOAD,
  /** {@code stmatrix}, likewise. */
  MATRIX_STORE,
  /** The global read of a {@code cp.async}. */
  ASYNC_LOAD,
  /** The shared write of a {@code cp.async}. */
  ASYNC_STORE,
  PREFETCH,
  /** An operand. That of a barrier is its number plus 16 times its threads, or 0 for all. */
  VALUE,
  /**
   * An operand of the load or atomic that ends a polling loop. For each lane it is the number of
   * {@linkplain Site#signals signalling} writes to that lane's address that must come first, since
   * the start of the launch or, in shared memory, of the block. An empty request waits for nothing.
   */
  WAIT;

  public boolean writes() {
    return this == STORE
        || this == ATOMIC
        || this == REDUCTION
        || this == MATRIX_STORE
        || this == ASYNC_STORE;
  }
}
