package dev.warpsweep.capture.execute.state;

import dev.warpsweep.capture.execute.affine.Lanes;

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

  /** Those of some lanes that hold the same as one lane does in each of some registers. */
  public int lanesLike(int lane, int[] registers, int lanes) {
    int alike = lanes;
    for (int register : registers) {
      alike = Lanes.holding(rows[register][lane], rows[register], alike);
    }
    return alike;
  }

  /** The first lane of each group of lanes that are alike in some registers. */
  public int groupLeaders(int[] registers, int lanes) {
    int leaders = 0;
    for (int left = lanes; left != 0; left &= ~lanesLike(Lanes.first(left), registers, left)) {
      leaders |= Integer.lowestOneBit(left);
    }
    return leaders;
  }

  /** Changes whenever memory does that a lane may be waiting for. */
  public long memoryVersion() {
    return 0;
  }
}
