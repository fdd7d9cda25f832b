package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.isa.ptx.FlowOrder;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What one PTX line says: how many copies of it each machine block holds. */
final class Vote {
  final Map<Integer, Integer> copies = new TreeMap<>();
  final Set<Integer> predicatedIn = new HashSet<>();
  double weight = Double.MAX_VALUE;
  boolean firm = true;
  boolean isAccess;

  /** Whether it was moved past a branch, and so out of order with the blocks on the other side. */
  boolean moved;

  int firstBlock() {
    return copies.keySet().iterator().next();
  }

  /** Whether it stands in the same blocks as another, and in none with fewer copies. */
  boolean covers(Vote other) {
    return copies.keySet().equals(other.copies.keySet())
        && copies.entrySet().stream()
            .allMatch(held -> held.getValue() >= other.copies.getOrDefault(held.getKey(), 0));
  }

  boolean standsBefore(int rank, FlowOrder machineOrder) {
    return copies.keySet().stream().allMatch(block -> machineOrder.rank(block) < rank);
  }
}
