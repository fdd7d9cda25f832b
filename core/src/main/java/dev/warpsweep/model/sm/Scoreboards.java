package dev.warpsweep.model.sm;

import dev.warpsweep.model.common.Clock;
import dev.warpsweep.model.l1.PendingLoads;
import dev.warpsweep.model.program.Step;

/**
 * Passes L2's answers on to the scoreboards of an SM's warps. A waiter's number holds, from bit 0:
 * the scoreboard (5 bits), the warp's slot (6 bits), and whether the load is a texture fetch.
 */
final class Scoreboards implements PendingLoads.Waiters {
  private static final int SLOT_SHIFT = 5;
  private static final int TEXTURE = 1 << 11;

  private final Warp[] warps;

  /** A fetch that missed goes through the whole texture pipe once its texels are here. */
  private final long textureLatency;

  private long wokenSlots;

  Scoreboards(Warp[] warps, long textureLatency) {
    this.warps = warps;
    this.textureLatency = textureLatency;
  }

  /** The waiter for the load that a warp is issuing. */
  static int waiter(Warp warp, Step step) {
    int texture = step.action() == Step.Action.TEXTURE ? TEXTURE : 0;
    return texture | (warp.slot << SLOT_SHIFT) | warp.scoreboardOf(step);
  }

  static int slotOf(int waiter) {
    return (waiter & (TEXTURE - 1)) >> SLOT_SHIFT;
  }

  private static int scoreboardOf(int waiter) {
    return waiter & ((1 << SLOT_SHIFT) - 1);
  }

  @Override
  public void expect(int waiter) {
    warps[slotOf(waiter)].ready[scoreboardOf(waiter)] += Clock.UNKNOWN;
  }

  @Override
  public void answer(int waiter, long time, boolean complete) {
    Warp warp = warps[slotOf(waiter)];
    warp.hold(scoreboardOf(waiter), (waiter & TEXTURE) == 0 ? time : time + textureLatency);
    if (complete) {
      warp.ready[scoreboardOf(waiter)] -= Clock.UNKNOWN;
      wokenSlots |= warp.parked ? 1L << warp.slot : 0;
    }
  }

  /** The slots of the parked warps for which a load has completed since the last call. */
  long takeWoken() {
    long slots = wokenSlots;
    wokenSlots = 0;
    return slots;
  }
}
