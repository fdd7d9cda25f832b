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
  PREFETCH;

  public boolean writes() {
    return this != LOAD && this != MATRIX_LOAD && this != ASYNC_LOAD && this != PREFETCH;
  }
}
