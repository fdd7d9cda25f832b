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
  WAIT,
  /**
   * The global read of a bulk or tensor copy. A request of this and the next three has one lane,
   * and only {@link BulkCopy} can tell which bytes it moves.
   */
  BULK_LOAD,
  BULK_STORE,
  BULK_REDUCTION,
  /** A bulk or tensor copy into L2 alone. */
  BULK_PREFETCH;

  public boolean isBulk() {
    return this == BULK_LOAD
        || this == BULK_STORE
        || this == BULK_REDUCTION
        || this == BULK_PREFETCH;
  }

  public boolean writes() {
    return this == STORE
        || this == ATOMIC
        || this == REDUCTION
        || this == MATRIX_STORE
        || this == ASYNC_STORE
        || this == BULK_STORE
        || this == BULK_REDUCTION;
  }
}
