package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.isa.ptx.FlowOrder;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.sass.MachineGraph;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the vote that places each PTX block, so that the blocks stand in the machine code in the
 * order in which a lane meets them. An access that the assembler moved past a branch would break
 * that order, and is marked as moved instead.
 */
final class Election {
  private static final double HOISTED = 0.05;
  private static final int NONE = -1;

  /** By PTX block; null for one that no vote places. */
  final @Nullable Vote[] winners;

  /** For each PTX block, how far into the machine code the blocks leading to it reach. */
  final int[] earliestRank;

  /** Whether a winner turned out to have been moved, so that its block must vote again. */
  boolean mustRepeat;

  private final List<List<Vote>> cast;
  private final MachineGraph graph;
  private final FlowOrder machineOrder;

  /** Takes the votes of each PTX block. */
  Election(
      Kernel kernel,
      MachineGraph graph,
      List<List<Vote>> cast,
      FlowOrder ptxOrder,
      FlowOrder machineOrder) {
    this.cast = cast;
    this.graph = graph;
    this.machineOrder = machineOrder;
    winners = new Vote[cast.size()];
    earliestRank = new int[cast.size()];
    Map<Integer, Integer> loopDepths = new HashMap<>();
    for (int block = 0; block < cast.size(); block++) {
      for (Vote vote : cast.get(block)) {
        loopDepths.merge(ptxOrder.loopOf(block), vote.firm ? depthOf(vote) : 0, Math::max);
      }
    }
    // For each PTX block, the one among those leading to it that is placed last, firmly or at all.
    int[] latestFirm = new int[cast.size()];
    Arrays.fill(latestFirm, NONE);
    int[] latest = latestFirm.clone();
    for (int rank = 0; rank < cast.size(); rank++) {
      int block = ptxOrder.nodeAt(rank);
      for (Vote vote : cast.get(block)) {
        keepOrder(latestFirm[block], vote);
        keepOrder(latest[block], vote);
      }
      boolean inLoop = ptxOrder.loopOf(block) != FlowOrder.NO_LOOP;
      // What is weak and stands only around a loop was worked out once for many iterations.
      int depth = inLoop ? loopDepths.getOrDefault(ptxOrder.loopOf(block), 0) : 0;
      List<Vote> standing =
          cast.get(block).stream()
              .filter(vote -> !vote.moved && (vote.firm || vote.isAccess || depthOf(vote) >= depth))
              .toList();
      earliestRank[block] = Math.max(0, rankOf(latest[block]));
      Vote winner = elect(standing, inLoop, earliestRank[block]);
      winners[block] = winner;
      int placed = winner == null ? latest[block] : block;
      int firmlyPlaced = winner != null && winner.firm ? block : latestFirm[block];
      for (int next : kernel.blocks().get(block).successors()) {
        if (ptxOrder.rank(next) > rank) {
          latest[next] = later(latest[next], placed);
          latestFirm[next] = later(latestFirm[next], firmlyPlaced);
        }
      }
    }
  }

  /** Of two that have swapped places, the one that a lane cannot go around was moved. */
  private void keepOrder(int earlierBlock, Vote later) {
    Vote earlier = earlierBlock == NONE ? null : winners[earlierBlock];
    if (earlier == null
        || earlier.moved
        || later.moved
        || !later.firm
        || !later.standsBefore(rankOf(earlierBlock), machineOrder)) {
      return;
    }
    if (later.isAccess && graph.dominates(later.firstBlock(), earlier.firstBlock())) {
      later.moved = earlier.firm;
    } else if (earlier.isAccess || !earlier.firm) {
      cast.get(earlierBlock).stream()
          .filter(
              vote -> vote.firstBlock() == earlier.firstBlock() && (vote.isAccess || !vote.firm))
          .forEach(vote -> vote.moved = true);
      mustRepeat = true;
    }
  }

  /** A line that stands before the blocks leading to its own, or outside its loop, was hoisted. */
  private @Nullable Vote elect(List<Vote> standing, boolean inLoop, int earliest) {
    Map<Map<Integer, Integer>, Double> support = new HashMap<>();
    for (Vote vote : standing) {
      boolean outside =
          inLoop
              && vote.copies.values().stream().allMatch(copies -> copies == 1)
              && depthOf(vote) == 0;
      if (!vote.standsBefore(earliest, machineOrder) || vote.firm || vote.isAccess) {
        support.merge(
            fullest(vote, standing).copies, vote.weight * (outside ? HOISTED : 1), Double::sum);
      }
    }
    return standing.stream()
        .filter(vote -> support.containsKey(vote.copies))
        .max(
            Comparator.comparingDouble((Vote vote) -> support.getOrDefault(vote.copies, 0.0))
                .thenComparing(vote -> vote.firm)
                .thenComparingInt(vote -> -vote.predicatedIn.size()))
        .orElse(null);
  }

  /**
   * An unrolled loop may reuse one iteration's load in the next, and then has fewer copies of it.
   */
  private static Vote fullest(Vote vote, List<Vote> votes) {
    Vote fullest = vote;
    for (Vote other : votes) {
      if (vote.isAccess
          && other.isAccess
          && other.firm
          && other.predicatedIn.isEmpty()
          && other.covers(fullest)) {
        fullest = other;
      }
    }
    return fullest;
  }

  /** How many machine loops lie around a vote's innermost copy. */
  private int depthOf(Vote vote) {
    int deepest = 0;
    for (int block : vote.copies.keySet()) {
      int depth = 0;
      for (int loop = machineOrder.loopOf(block);
          loop != FlowOrder.NO_LOOP;
          loop = machineOrder.outerLoop(loop)) {
        depth++;
      }
      deepest = Math.max(deepest, depth);
    }
    return deepest;
  }

  private int later(int block, int other) {
    return rankOf(other) > rankOf(block) ? other : block;
  }

  private int rankOf(int ptxBlock) {
    Vote winner = ptxBlock == NONE ? null : winners[ptxBlock];
    return winner == null ? -1 : machineOrder.rank(winner.firstBlock());
  }
}
