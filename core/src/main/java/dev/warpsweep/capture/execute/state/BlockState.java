package dev.warpsweep.capture.execute.state;

import com.carrotsearch.hppc.LongIntHashMap;
import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.memory.AddressRange;
import dev.warpsweep.capture.execute.memory.RemoteShared;
import dev.warpsweep.capture.execute.memory.SharedMemory;
import dev.warpsweep.capture.execute.memory.Writers;
import dev.warpsweep.trace.Generic;
import dev.warpsweep.trace.SharedAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A resident block: its shared memory and its barriers.
 *
 * <p>Where a kernel has only {@code __syncthreads()}, a warp just counts the barriers that it
 * passes, and waits for the others to pass as many only before it touches a value that steers. A
 * warp whose path depends on no other so runs from start to end alone. Waits at other barriers are
 * {@linkplain SkippedWaits skipped} if that is safe, and otherwise held as the hardware holds them.
 */
public final class BlockState {
  /** Above these bits, a shared address in a register has the rank of its block. */
  public static final int RANK_SHIFT = 24;

  private static final int BARRIERS = 16;

  public final LaunchState launch;
  public final SharedMemory shared;
  public final List<WarpState> warps = new ArrayList<>();

  public long index;
  public Writers.Visibility visibility;
  public int rank;

  /** The blocks of its cluster by rank. Only itself, unless blocks advance in turns. */
  public List<BlockState> cluster = List.of(this);

  private final List<RemoteShared> remote;
  private final Map<Integer, MbarrierState> mbarriers = new HashMap<>();

  final LongIntHashMap signals = new LongIntHashMap();

  private final int[] arrivedWarps = new int[BARRIERS];
  private final int[] expectedWarps = new int[BARRIERS];
  private final int[] votedLanes = new int[BARRIERS];
  private final int[] trueLanes = new int[BARRIERS];

  public BlockState(LaunchState launch, SharedMemory shared) {
    this.launch = launch;
    this.shared = shared;
    visibility = launch.onChip;
    remote =
        IntStream.range(0, launch.clusters.size())
            .mapToObj(other -> new RemoteShared(shared, other, () -> peer(other).shared))
            .toList();
  }

  public void start(long blockIndex, Writers.Visibility ofGlobalStores) {
    index = blockIndex;
    rank = remote.size() == 1 ? 0 : launch.clusters.rankOf(blockIndex);
    mbarriers.clear();
    visibility = ofGlobalStores;
    shared.clear();
    if (!signals.isEmpty()) {
      signals.clear();
    }
    Arrays.fill(arrivedWarps, 0);
    Arrays.fill(votedLanes, 0);
    Arrays.fill(trueLanes, 0);
  }

  /**
   * The generic address for a shared one in a register. Its top byte is a {@link SharedAddress}'s.
   */
  public long sharedAddress(int word, int lane) {
    return sharedAddress(word >>> RANK_SHIFT, word & SharedMemory.OFFSET_MASK, lane);
  }

  public long sharedAddress(int ofRank, int offset, int lane) {
    if (ofRank >= remote.size()) {
      throw new LaneFault(
          lane,
          "addresses the shared memory of rank %d in a cluster of %d"
              .formatted(ofRank, remote.size()));
    }
    return Generic.SHARED_WINDOW
        + SharedAddress.of(ofRank == rank ? SharedAddress.OWN : ofRank, offset);
  }

  /** Its own shared memory or another block's, for a generic address. */
  public AddressRange sharedAt(long address) {
    int other = SharedAddress.rank(Generic.inSpace(address));
    return other == SharedAddress.OWN || remote.size() == 1 ? shared : remote.get(other);
  }

  public void initMbarrier(long address, int arrivals) {
    mbarriers.put(SharedAddress.offset(address), new MbarrierState(arrivals));
  }

  /** The mbarrier at a generic address, in this block or another. */
  public MbarrierState mbarrierAt(long address, int lane) {
    int other = SharedAddress.rank(Generic.inSpace(address));
    MbarrierState barrier =
        (other == SharedAddress.OWN ? this : peer(other))
            .mbarriers.get(SharedAddress.offset(address));
    if (barrier == null) {
      throw new LaneFault(lane, "uses an mbarrier that has not been initialised");
    }
    return barrier;
  }

  /**
   * Whether every warp of the cluster has ended, or has arrived at its barrier as often as this
   * one.
   */
  public boolean hasClusterArrived(WarpState warp) {
    return cluster.stream()
        .flatMap(block -> block.warps.stream())
        .allMatch(other -> other.alive == 0 || other.clusterArrivals >= warp.clusterArrivals);
  }

  private BlockState peer(int ofRank) {
    launch.needWaitsHeld();
    return cluster.get(ofRank);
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
