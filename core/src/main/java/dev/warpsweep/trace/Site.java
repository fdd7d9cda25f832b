package dev.warpsweep.trace;

/**
 * One place in the machine code that makes requests to one memory space.
 *
 * @param widthBytes what each lane moves; a texture fetch returns four channels, used or not
 */
public record Site(
    Space space,
    Access access,
    int widthBytes,
    CacheOperator cache,
    Origin origin,
    SourceLine source) {

  /** How the access came about, where that changes how it is counted or mended. */
  public enum Origin {
    PLAIN,
    /** One of the spaces that a generic pointer may lead to. */
    GENERIC,
    /** Added by the assembler: a register spill or a call's saved registers. */
    SPILL,
    /** A surface load or store, which takes the texture path unfiltered. */
    SURFACE
  }
}
