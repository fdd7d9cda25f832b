package dev.warpsweep.model.sm;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.warpsweep.trace.SharedAddress;

/**
 * What other blocks can reach of one block. It is made anew for each block, so a message that comes
 * after the block has ended cannot disturb the next one in its place.
 */
final class ClusterMember {
  final Cluster cluster;
  final int rank;
  final Sm sm;
  private final int warps;
  private final IntObjectHashMap<Mbarrier> barriers = new IntObjectHashMap<>();

  ClusterMember(Cluster cluster, int rank, Sm sm, int warps) {
    this.cluster = cluster;
    this.rank = rank;
    this.sm = sm;
    this.warps = warps;
  }

  /** The block whose memory a {@link SharedAddress} of this one leads to. */
  ClusterMember ownerOf(long address) {
    int other = SharedAddress.rank(address);
    return other == SharedAddress.OWN ? this : cluster.member(other);
  }

  boolean owns(long address) {
    return ownerOf(address).rank == rank;
  }

  /** Its own barrier at an address, whatever rank that names. */
  Mbarrier barrierAt(long address) {
    int offset = SharedAddress.offset(address);
    Mbarrier barrier = barriers.get(offset);
    if (barrier == null) {
      barrier = new Mbarrier(sm.waits, warps);
      barriers.put(offset, barrier);
    }
    return barrier;
  }
}
