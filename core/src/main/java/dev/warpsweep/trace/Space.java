package dev.warpsweep.trace;

/** A memory space. Each has addresses of its own, which do not depend on any allocator. */
public enum Space {
  /** Addresses in the trace's own layout of its buffers: see {@link Buffer#base}. */
  GLOBAL,
  /** Byte offsets into the block's shared memory. */
  SHARED,
  /** Byte offsets into the thread's own stack. */
  LOCAL,
  /** Byte offsets into constant memory. */
  CONSTANT,
  /** Texel coordinates of a texture or surface: see {@link Texture#pack}. */
  TEXTURE,
  /**
   * No memory: the "addresses" are values that an instruction learns only at run time, and that the
   * replay needs. An instruction's operand sites follow its others, and no counter counts them.
   */
  OPERAND;

  /** Whether its addresses lead to the trace's buffers. */
  public boolean reachesBuffers() {
    return this == GLOBAL || this == TEXTURE;
  }

  /** Whether its requests go through L1 and L2. */
  public boolean isCached() {
    return reachesBuffers() || this == LOCAL;
  }
}
