package dev.warpsweep.capture.execute.operation;

import dev.warpsweep.capture.execute.affine.IndexBox;
import dev.warpsweep.capture.execute.state.WarpState;
import java.util.Arrays;

/**
 * Reads one word of a warp's clock. That counts a cycle for each instruction, but in a loop that
 * reads it, what a trip would take the warp alone.
 */
public final class ClockRead extends MicroOp {
  private final int shift;

  /** 0 unless it is in a loop. */
  public long tripCycles;

  /**
   * Whether its loop polls a flag, and gives up after some time. The clock then stands still, which
   * makes the loop a wait. If the flag never comes, the launch starts again with a running clock.
   */
  public boolean boundsWait;

  public ClockRead(int result, boolean isUpperWord) {
    super(NONE, result);
    shift = isUpperWord ? Integer.SIZE : 0;
  }

  @Override
  public void run(WarpState warp, int lanes) {
    if (lanes == 0) {
      return;
    }
    if (boundsWait && !warp.launch.spinsFreely) {
      warp.launch.hasHeldSpin = true;
    } else {
      warp.launch.memoryVersion++;
      warp.clock += Math.max(shift == 0 ? tripCycles : 0, warp.instructions - warp.clockReadAt);
      warp.clockReadAt = warp.instructions;
    }
    Arrays.fill(warp.rows[writes[0]], (int) (warp.clock >> shift));
  }

  @Override
  public void derive(WarpState warp, int lanes) {
    super.derive(warp, lanes);
    warp.launch.box.close(lanes != 0 ? IndexBox.ALL : 0);
  }

  @Override
  public boolean isPure() {
    return false;
  }
}
