package dev.warpsweep.capture.program;

/**
 * What the driver puts in constant bank 0 before a kernel's parameters, and at which offset: up to
 * Ada, on Hopper, and on Blackwell. The offsets are those that the compiler's own code reads.
 */
public enum DriverWord {
  /** Three words each. */
  BLOCK(0x0, 0x0, 0x360),
  GRID(0xc, 0xc, 0x370),
  /** Generic addresses, of two words each. */
  SHARED_WINDOW(0x18, 0x18, -1),
  LOCAL_WINDOW(0x20, 0x20, 0x2f8),
  STACK_POINTER(0x28, 0x28, 0x37c),
  DYNAMIC_SHARED_BYTES(0x2c, 0x2c, 0x2ac),
  /** Global addresses of this bank, of the parameters in it, and of the module's constants. */
  OWN_ADDRESS(0x40, 0xc0, -1),
  PARAMETER_ADDRESS(-1, 0x198, 0x348),
  CONSTANTS_ADDRESS(0x50, 0xd0, 0x120),
  /** The address of the words that {@code grid.sync()} counts in, high word first. */
  GRID_BARRIER(0x8c, 0x44, 0x254),
  SMS(0x10c, 0x10c, 0x2d0),
  /** Where cooperative groups keep their scratch in shared memory. */
  RESERVED_SHARED(0x124, 0x6c, 0x27c),
  /** Where the kernel's own shared memory starts. */
  FIRST_SHARED(-1, 0x114, 0x16c),
  /** 1 for a launch in clusters. */
  IN_CLUSTERS(-1, 0x140, 0x36c),
  /**
   * Three words each: a cluster's extents, their reciprocals as floats, and the grid's clusters.
   */
  CLUSTER(-1, 0x144, 0x2a0),
  CLUSTER_RECIPROCALS(-1, 0x150, 0x2b0),
  CLUSTERS(-1, 0x15c, 0x2c0),
  CLUSTER_BLOCKS(-1, 0x188, 0x2cc),
  /** The cache policy that accesses have by default, of two words. */
  DESCRIPTOR(0x118, 0x208, 0x358);

  private final int upToAda;
  private final int onHopper;
  private final int onBlackwell;

  DriverWord(int upToAda, int onHopper, int onBlackwell) {
    this.upToAda = upToAda;
    this.onHopper = onHopper;
    this.onBlackwell = onBlackwell;
  }

  /** -1 if no code for that generation is known to read the word. */
  int offsetOn(int generation) {
    return generation < 90 ? upToAda : generation < 100 ? onHopper : onBlackwell;
  }
}
