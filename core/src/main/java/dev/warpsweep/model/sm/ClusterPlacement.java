package dev.warpsweep.model.sm;

import dev.warpsweep.BadInputException;
import dev.warpsweep.model.common.LaunchSetup;
import dev.warpsweep.trace.Dim3;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/**
 * Gathers the blocks of a launch into clusters, and finds room for each. All blocks of a cluster
 * start together, on different SMs of one GPC: the one that has had room for longest.
 */
final class ClusterPlacement {
  private final LaunchSetup setup;
  private final int size;
  private final List<TreeSet<Block>> freeByGpc = new ArrayList<>();
  private final Comparator<Block> order;
  private final Map<Long, List<PendingBlock>> incomplete = new HashMap<>();
  private final Deque<List<PendingBlock>> complete = new ArrayDeque<>();

  /** {@code order} puts first the place that has been free longest. */
  ClusterPlacement(LaunchSetup setup, Comparator<Block> order) {
    this.setup = setup;
    this.order = order;
    size = (int) setup.launch().cluster().count();
  }

  void offer(Block place) {
    int gpc = setup.gpcOf(place.sm);
    while (freeByGpc.size() <= gpc) {
      freeByGpc.add(new TreeSet<>(order));
    }
    freeByGpc.get(gpc).add(place);
  }

  /** Blocks must come in the order of the grid, which within a cluster is that of their ranks. */
  void add(PendingBlock block) {
    Dim3 grid = setup.launch().grid();
    Dim3 extent = setup.launch().cluster();
    long x = grid.indexOf(block.number(), 0) / extent.x();
    long y = grid.indexOf(block.number(), 1) / extent.y();
    long z = grid.indexOf(block.number(), 2) / extent.z();
    long cluster = (z * grid.y() + y) * grid.x() + x;
    List<PendingBlock> blocks = incomplete.computeIfAbsent(cluster, unused -> new ArrayList<>());
    blocks.add(block);
    if (blocks.size() == size) {
      complete.add(incomplete.remove(cluster));
    }
  }

  /** Called after the last block. */
  void checkAllWhole() {
    if (!incomplete.isEmpty()) {
      throw new BadInputException(
          "the trace holds only some blocks of a cluster; capture it again with --exact");
    }
  }

  boolean hasCluster() {
    return !complete.isEmpty();
  }

  /** The places for the next cluster, the last to become free last; empty if no GPC has room. */
  List<Block> room() {
    List<Block> best = List.of();
    for (TreeSet<Block> free : freeByGpc) {
      List<Block> places = free.size() < size ? List.of() : firstOnDifferentSms(free);
      if (places.size() == size
          && (best.isEmpty() || order.compare(places.get(size - 1), best.get(size - 1)) < 0)) {
        best = places;
      }
    }
    return best;
  }

  /** Takes the next cluster's blocks, and the places that {@link #room} gave. */
  List<PendingBlock> take(List<Block> places) {
    places.forEach(freeByGpc.get(setup.gpcOf(places.get(0).sm))::remove);
    return complete.remove();
  }

  private List<Block> firstOnDifferentSms(Iterable<Block> free) {
    List<Block> places = new ArrayList<>();
    BitSet sms = new BitSet();
    for (Block place : free) {
      if (places.size() == size) {
        break;
      } else if (!sms.get(place.sm)) {
        sms.set(place.sm);
        places.add(place);
      }
    }
    return places;
  }
}
