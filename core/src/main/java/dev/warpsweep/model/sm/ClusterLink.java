package dev.warpsweep.model.sm;

import dev.warpsweep.arch.Key;
import dev.warpsweep.model.common.Clock;
import dev.warpsweep.model.common.SerialUnit;
import dev.warpsweep.model.program.Step;
import java.util.ArrayList;
import java.util.List;

/**
 * An SM's link to the others of its GPC. It carries accesses to other blocks' shared memory, and
 * arrivals at their barriers. What it sends takes effect between epochs, which in a launch with
 * clusters are no longer than its latency.
 */
final class ClusterLink {
  /** One way. */
  final long latency;

  private final SerialUnit wire = new SerialUnit();
  private final SerialUnit fences = new SerialUnit();
  private final List<Runnable> messages = new ArrayList<>();

  /** For each slot, how often its warp has arrived at the cluster's barrier. */
  private final long[] arrivals;

  private final Waits waits;
  private final long sectorTicks;
  private final long atomicTicks;
  private final long fenceTicks;
  private final long fenceWarpTicks;

  ClusterLink(Clock clock, Waits waits, int slots) {
    this.waits = waits;
    arrivals = new long[slots];
    latency = clock.cycles(Key.CLUSTER_LATENCY_CYCLES);
    sectorTicks = clock.cycles(Key.CLUSTER_SECTOR_CYCLES);
    atomicTicks = clock.cycles(Key.CLUSTER_ATOMIC_CYCLES);
    fenceTicks = clock.cycles(Key.CLUSTER_FENCE_CYCLES);
    fenceWarpTicks = clock.cycles(Key.CLUSTER_FENCE_WARP_CYCLES);
  }

  /** Moves sectors, and returns when the last has left. */
  long carry(long sectors, boolean isAtomic, long now, long time) {
    long ticks = sectors * (isAtomic ? atomicTicks : sectorTicks);
    return wire.take(now, time, ticks) + ticks;
  }

  void send(Runnable message) {
    messages.add(message);
  }

  /** Updates the mbarrier at a shared address of a block: see {@link Mbarrier#update}. */
  void update(ClusterMember from, long address, long arrivals, long bytes, long time) {
    ClusterMember owner = from.ownerOf(address);
    if (from.owns(address)) {
      owner.barrierAt(address).update(arrivals, bytes, time);
    } else {
      send(() -> owner.barrierAt(address).update(arrivals, bytes, time + latency));
    }
  }

  /** Returns when a warp's earlier accesses have been performed. */
  long fence(long now, long time) {
    return Math.max(wire.freeAt(), fences.take(now, time, fenceWarpTicks)) + fenceTicks;
  }

  void arrive(Warp warp, long time) {
    Cluster cluster = warp.block.member().cluster;
    arrivals[warp.slot]++;
    send(() -> cluster.arrive(time + latency));
  }

  /** When the phase of a warp's last arrival ends; {@link Clock#UNKNOWN} if that parks the warp. */
  long await(Warp warp, Step step) {
    Cluster cluster = warp.block.member().cluster;
    long phases = arrivals[warp.slot];
    if (cluster.phasesOver >= phases) {
      return cluster.completedAt;
    }
    send(() -> cluster.await(warp, phases));
    return waits.park(warp, step);
  }

  void leave(Warp warp, long time) {
    Cluster cluster = warp.block.member().cluster;
    long phase = arrivals[warp.slot];
    arrivals[warp.slot] = 0;
    send(() -> cluster.leave(phase, time + latency));
  }

  /** Called between epochs, while no SM runs. */
  void deliver() {
    messages.forEach(Runnable::run);
    messages.clear();
  }

  long busyTicks() {
    return wire.busyTicks();
  }
}
