package dev.warpsweep.capture.execute.state;

import com.carrotsearch.hppc.LongIntHashMap;
import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.memory.SharedMemory;
import dev.warpsweep.capture.execute.memory.Writers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * A resident block: its shared memory and its barriers.
 *
 * <p>Where a kernel has only {@code __syncthreads()}, a warp just counts the barriers that it
 * passes, and waits for the others to pass as many only before it touches a value that steers. A
 * warp whose path depends on no other so runs from start to end alone. Other barriers are held as
 * the hardware holds them.
 */
public final class BlockState {
  private static final int BARRIERS = 16;

  public final LaunchState launch;
  public final SharedMemory shared;
  public final List<WarpState> warps = new ArrayList<>();

  public long index;
  public Writers.Visibility visibility;
  final LongIntHashMap signals = new LongIntHashMap();

  private final int[] arrivedWarps = new int[BARRIERS];
  private final int[] expectedWarps = new int[BARRIERS];
  private final int[] votedLanes = new int[BARRIERS];
  private final int[] trueLanes = new int[BARRIERS];

  public BlockState(LaunchState launch, SharedMemory shared) {
    this.launch = launch;
    this.shared = shared;
    visibility = launch.onChip;
  }

  public void start(long blockIndex, Writers.Visibility ofGlobalStores) {
    index = blockIndex;
    visibility = ofGlobalStores;
    shared.clear();
    if (!signals.isEmpty()) {
      signals.clear();
    }
    Arrays.fill(arrivedWarps, 0);
    Arrays.fill(votedLanes, 0);
    Arrays.fill(trueLanes, 0);
  }

  /** Whether every warp has ended, or has passed as many barriers as this one. */
  public boolean hasCaughtUpWith(WarpState warp) {
    if (warp.barriersPassed > warp.barriersPassedByAll) {
      for (WarpState other : warps) {
        if (other.alive != 0 && other.barriersPassed < warp.barriersPassed) {
          return false;
        }
      }
      warp.barriersPassedByAll = warp.barriersPassed;
    }
    return true;
  }

  /** Adds a warp's predicates to the count that a barrier will give. */
  public void vote(int barrier, int lanes, int truth) {
    votedLanes[barrier] += Integer.bitCount(lanes);
    trueLanes[barrier] += Integer.bitCount(lanes & truth);
  }

  /** A warp arrives at a barrier for {@code threads} threads, or with 0 for the whole block. */
  public void arrive(WarpState warp, int barrier, int threads, boolean waits) {
    arrivedWarps[barrier]++;
    expectedWarps[barrier] = threads / Lanes.COUNT;
    warp.awaitedBarrier = waits ? barrier : WarpState.NO_BARRIER;
    openIfComplete(barrier);
  }

  /** Whether a warp still waits. Warps that have ended since it arrived hold it up no longer. */
  public boolean holdsAtBarrier(WarpState warp) {
    if (warp.awaitedBarrier != WarpState.NO_BARRIER) {
      openIfComplete(warp.awaitedBarrier);
    }
    return warp.awaitedBarrier != WarpState.NO_BARRIER;
  }

  private void openIfComplete(int barrier) {
    int living = 0;
    for (WarpState warp : warps) {
      living += warp.alive == 0 ? 0 : 1;
    }
    if (arrivedWarps[barrier] < (expectedWarps[barrier] == 0 ? living : expectedWarps[barrier])) {
      return;
    }
    for (WarpState warp : warps) {
      if (warp.awaitedBarrier == barrier) {
        warp.awaitedBarrier = WarpState.NO_BARRIER;
        warp.barrierVotes = votedLanes[barrier];
        warp.barrierTrueVotes = trueLanes[barrier];
      }
    }
    arrivedWarps[barrier] = 0;
    votedLanes[barrier] = 0;
    trueLanes[barrier] = 0;
  }
}
