package dev.warpsweep.model.sm;

import dev.warpsweep.isa.sass.WarpgroupProduct;
import java.util.ArrayList;
import java.util.List;

/**
 * A barrier in shared memory. A phase is complete once it lacks neither arrivals nor bytes.
 *
 * <p>Events are applied as soon as their times are known, which is not in order of time. In a
 * program without races that changes no event's phase, so a phase ends at the latest of its events.
 */
final class Mbarrier {
  /** In place of a parity: the phase in which the waiting warp last arrived. */
  static final int OWN_PHASE = 2;

  private final Waits waits;
  private final List<Warp> waiters = new ArrayList<>();

  /** For each warp of the block, how many phases must be over for its last arrival's to be. */
  private final long[] phasesOfWarps;

  /** For each warp, how often it has waited for a parity, and those parities, the last in bit 0. */
  private final long[] waitsOfWarps;

  private final long[] paritiesOfWarps;

  private boolean isInitialised;
  private long expectedArrivals;
  private long pendingArrivals;
  private long pendingBytes;
  private long phasesOver;
  private long latestEvent;

  /** When the last phase ended. */
  long completedAt;

  /** Whether it has ever been told to expect bytes, so that to wait here is to wait for copies. */
  boolean takesBytes;

  /** {@code waits} is that of the SM that holds it. */
  Mbarrier(Waits waits, int warps) {
    this.waits = waits;
    phasesOfWarps = new long[warps];
    waitsOfWarps = new long[warps];
    paritiesOfWarps = new long[warps];
  }

  /** Bit 31 of {@code arrivals} is the parity of the first phase. */
  void init(long arrivals) {
    isInitialised = true;
    expectedArrivals = arrivals & Integer.MAX_VALUE;
    pendingArrivals = expectedArrivals;
    pendingBytes = 0;
    phasesOver = (arrivals >>> (Integer.SIZE - 1)) & 1;
  }

  /** Notes that a warp of its own block is about to arrive. */
  void markPhase(Warp warp) {
    phasesOfWarps[warp.slot - warp.block.firstWarp] = phasesOver + 1;
  }

  void drop(long arrivals) {
    expectedArrivals -= arrivals;
  }

  /** Counts arrivals, and expects more bytes: fewer, if {@code bytes} is negative. */
  void update(long arrivals, long bytes, long time) {
    pendingArrivals -= arrivals;
    pendingBytes += bytes;
    takesBytes |= bytes != 0;
    latestEvent = Math.max(latestEvent, time);
    if (isInitialised && pendingArrivals == 0 && pendingBytes == 0) {
      phasesOver++;
      pendingArrivals = expectedArrivals;
      completedAt = latestEvent;
      waiters.forEach(warp -> waits.wake(warp, completedAt));
      waiters.clear();
    }
  }

  /**
   * Begins a wait, and says whether the phase of its parity is over. At the start, that before the
   * first is.
   */
  boolean beginWait(int parity, Warp warp) {
    int own = warp.slot - warp.block.firstWarp;
    if (parity == OWN_PHASE) {
      return isInitialised && phasesOver >= phasesOfWarps[own];
    }
    waitsOfWarps[own]++;
    paritiesOfWarps[own] = (paritiesOfWarps[own] << 1) | parity;
    return isInitialised && ((phasesOver & 1) != parity || warpgroupHasPassed(own, parity));
  }

  /**
   * Whether another warp of a warpgroup is past the same wait. On a GPU, products keep the four in
   * step, so one thread may arrive for all. Here a warp can fall a whole phase behind the others.
   */
  private boolean warpgroupHasPassed(int own, int parity) {
    int first = own - own % WarpgroupProduct.WARPS;
    for (int other = first;
        other < Math.min(first + WarpgroupProduct.WARPS, waitsOfWarps.length);
        other++) {
      long lead = waitsOfWarps[other] - waitsOfWarps[own];
      if (lead > 0 && lead < Long.SIZE && ((paritiesOfWarps[other] >>> lead) & 1) == parity) {
        return true;
      }
    }
    return false;
  }

  /** Wakes a warp when the current phase ends. */
  void park(Warp warp) {
    waiters.add(warp);
  }

  /** In words, why the current phase is not over. */
  String shortfall() {
    return isInitialised
        ? "an mbarrier whose phase %d still lacks %d of %d arrivals and %d bytes"
            .formatted(phasesOver, pendingArrivals, expectedArrivals, pendingBytes)
        : "an mbarrier that was never initialised";
  }
}
