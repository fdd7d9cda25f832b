package dev.warpsweep.capture.execute.state;

/** What of a warp decides the order in which its lanes run. */
public class WarpLanes {
  /** A row for each register, with a word for each lane. */
  public final int[][] rows;

  /** The lanes that have not exited, and those of them on the path being executed. */
  public int alive;

  public int active;

  /** The lanes that their latest {@code WARPSYNC} let through with partners on another path. */
  public int splitLanes;

  public WarpLanes(int[][] rows) {
    this.rows = rows;
  }

  /** Changes whenever memory does that a lane may be waiting for. */
  public long memoryVersion() {
    return 0;
  }
}
