package dev.warpsweep.capture.cpu;

import dev.warpsweep.isa.ptx.PtxInstruction;
import org.jspecify.annotations.Nullable;

/**
 * Lanes may name absent ones in a shuffle or vote, which is harmless if those only go on to exit.
 * But if they come to a like instruction elsewhere, the hardware pairs the two. A basic block
 * cannot be suspended here, so that is refused.
 */
final class Partners {
  private final Warp warp;
  private @Nullable PtxInstruction unpaired;
  private int present;
  private int absent;

  Partners(Warp warp) {
    this.warp = warp;
  }

  void clear() {
    unpaired = null;
  }

  /** Takes the register with the instruction's mask of members. */
  void check(PtxInstruction at, int members) {
    int named = (int) warp.registers[members].lane(warp.firstLane());
    if (unpaired != null
        && (warp.active & ~absent) == 0
        && (named & present) != 0
        && at.name().equals(unpaired.name())) {
      throw warp.fault(
          at,
          warp.firstLane(),
          "runs "
              + at.name()
              + " with lanes that are on another path, at "
              + unpaired.source()
              + "; the CPU back end cannot pair them, capture --on gpu can");
    }
    present = warp.active;
    absent = named & warp.alive & ~present;
    unpaired = absent == 0 ? null : at;
  }
}
