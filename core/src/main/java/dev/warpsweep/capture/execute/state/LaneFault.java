package dev.warpsweep.capture.execute.state;

/** A fault of one lane. The warp that catches it adds the thread, the block and the line. */
public final class LaneFault extends RuntimeException {
  private static final long serialVersionUID = 1;

  public final int lane;

  /** {@code what} continues a sentence such as "thread (3,0,0) of block (1,0,0)". */
  public LaneFault(int lane, String what) {
    super(what, null, false, false);
    this.lane = lane;
  }
}
