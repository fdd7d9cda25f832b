package dev.warpsweep.capture.execute.operation;

import dev.warpsweep.capture.execute.affine.IndexBox;
import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.state.WarpState;

/** What {@code BAR} does. {@link BlockState} tells how barriers are held. */
public final class BarrierOps {
  private static final int NUMBERS = 16;

  private BarrierOps() {}

  /** A warp's arrival. Its register has the barrier's number plus 16 times its threads. */
  public static final class Arrive extends MicroOp {
    /** Whether it is the whole block's barrier 0, at which a warp waits. */
    public final boolean isPlain;

    /** Whether the kernel has only plain barriers, so that counting them is enough. */
    public boolean onlyCounts;

    /**
     * Whether no barrier's count steers, so that its waits may be {@linkplain SkippedWaits
     * skipped}.
     */
    public boolean maySkip;

    private final boolean waits;

    public Arrive(int operand, boolean waits, boolean isPlain) {
      super(new int[] {operand});
      this.waits = waits;
      this.isPlain = isPlain;
    }

    @Override
    public void run(WarpState warp, int lanes) {
      if (lanes == 0) {
        return;
      }
      int operand = warp.rows[reads[0]][Lanes.first(lanes)];
      int threads = operand / NUMBERS;
      boolean ofAll =
          operand % NUMBERS == 0
              && (threads == 0 || threads / Lanes.COUNT == warp.block.warps.size());
      if (onlyCounts || (maySkip && warp.launch.skipsWaits)) {
        warp.barriersPassed += ofAll ? 1 : 0;
      } else {
        warp.launch.box.close(IndexBox.TRIPS);
        warp.launch.memoryVersion++;
        warp.block.arrive(warp, operand % NUMBERS, threads, waits);
      }
      if (waits && ofAll) {
        warp.passBlockBarrier();
      } else if (waits) {
        warp.passWait();
      }
    }

    @Override
    public boolean isEssential() {
      return true;
    }
  }

  /** Holds a warp after its arrival, until the barrier opens. */
  public static final class Await extends MicroOp {
    public Await() {
      super(NONE);
      mayWait = true;
    }

    @Override
    public boolean mustWait(WarpState warp, int lanes) {
      return warp.block.holdsAtBarrier(warp);
    }

    @Override
    public void run(WarpState warp, int lanes) {}

    @Override
    public boolean isEssential() {
      return true;
    }
  }

  /**
   * Gives a warp's predicates to a reducing barrier. What reads the count also reads its result.
   */
  public static final class Vote extends MicroOp {
    private final int literal;

    public Vote(int result, int operand, int literal) {
      super(new int[] {operand, literal >> 1}, result);
      this.literal = literal;
    }

    @Override
    public void run(WarpState warp, int lanes) {
      if (lanes != 0) {
        warp.block.vote(
            warp.rows[reads[0]][Lanes.first(lanes)] % NUMBERS, lanes, warp.truth(literal));
      }
    }

    @Override
    public boolean isPure() {
      return false;
    }
  }

  /** A warp arrives at its cluster's barrier, or waits there until all others have as often. */
  public static final class OfCluster extends MicroOp {
    private final boolean waits;

    public OfCluster(boolean waits) {
      super(NONE);
      this.waits = waits;
      mayWait = true;
    }

    @Override
    public boolean mustWait(WarpState warp, int lanes) {
      return lanes != 0 && waits && warp.launch.holdsWaits && !warp.block.hasClusterArrived(warp);
    }

    @Override
    public void run(WarpState warp, int lanes) {
      if (lanes != 0 && waits) {
        warp.passWait();
      } else if (lanes != 0 && warp.launch.holdsWaits) {
        warp.launch.box.close(IndexBox.TRIPS);
        warp.launch.memoryVersion++;
        warp.clusterArrivals++;
      }
    }

    @Override
    public boolean isEssential() {
      return true;
    }
  }
}
