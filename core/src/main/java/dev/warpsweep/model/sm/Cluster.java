package dev.warpsweep.model.sm;

import dev.warpsweep.BadInputException;
import java.util.ArrayList;
import java.util.List;

/**
 * A resident thread block cluster, and its barrier. A block of an ordinary launch is a cluster of
 * one. SMs only read it during an epoch; their {@link ClusterLink}s change it between epochs.
 */
final class Cluster {
  private final List<ClusterMember> members = new ArrayList<>();
  private final List<Warp> waiters = new ArrayList<>();
  private int liveWarps;
  private int arrivedWarps;
  private long latestEvent;

  /** How often all warps have met at the barrier, and when they last did. */
  long phasesOver;

  long completedAt;

  /** Gives a block the next rank. */
  void add(Block block, Sm sm, int warps) {
    block.member = new ClusterMember(this, members.size(), sm, warps);
    members.add(block.member);
    liveWarps += warps;
  }

  ClusterMember member(int rank) {
    if (rank < 0 || rank >= members.size()) {
      throw new BadInputException(
          "the trace addresses block %d of a cluster of %d".formatted(rank, members.size()));
    }
    return members.get(rank);
  }

  void arrive(long time) {
    arrivedWarps++;
    completeIfAllHere(time);
  }

  /**
   * A warp ends, and the barrier no longer waits for it. Its last arrival was for {@code phase}.
   */
  void leave(long phase, long time) {
    liveWarps--;
    arrivedWarps -= phase > phasesOver ? 1 : 0;
    completeIfAllHere(time);
  }

  /** Wakes a parked warp once so many phases are over. */
  void await(Warp warp, long phases) {
    waiters.add(warp);
    if (phasesOver >= phases) {
      wakeAll();
    }
  }

  private void completeIfAllHere(long time) {
    latestEvent = Math.max(latestEvent, time);
    if (arrivedWarps > 0 && arrivedWarps >= liveWarps) {
      arrivedWarps = 0;
      phasesOver++;
      completedAt = latestEvent;
      wakeAll();
    }
  }

  private void wakeAll() {
    waiters.forEach(warp -> warp.block.member().sm.waits.wake(warp, completedAt));
    waiters.clear();
  }
}
