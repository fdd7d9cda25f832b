package dev.warpsweep.capture.instrument.lower;

import com.carrotsearch.hppc.IntArrayList;
import dev.warpsweep.isa.ptx.FlowOrder;
import dev.warpsweep.trace.LanePattern;
import java.util.Arrays;
import java.util.Comparator;

/**
 * Runs a warp's lanes through the machine code together, reconverging them as the hardware does.
 */
final class Planner {
  private final Lowering lowering;
  private final Aligner aligner;

  Planner(Lowering lowering) {
    this.lowering = lowering;
    aligner = new Aligner(lowering);
  }

  Plan plan(WarpLog log) {
    LaneGroup[] groups =
        Arrays.stream(groupMasks(log.path))
            .mapToObj(mask -> new LaneGroup(lowering, aligner, log.path, mask))
            .toArray(LaneGroup[]::new);
    int[] step = new int[groups.length];
    int[] request = new int[groups.length];
    long[] turn = new long[groups.length];
    Arrays.setAll(turn, group -> turnOf(groups[group], 0));
    Plan.Builder plan = new Plan.Builder(lowering, log);
    IntArrayList running = new IntArrayList();
    while (choose(turn, running)) {
      int leader = running.get(0);
      int block = groups[leader].blocks.get(step[leader]);
      int mask = 0;
      for (int index = 0; index < running.size(); index++) {
        mask |= groups[running.get(index)].mask;
      }
      plan.block(block, mask);
      int last = lowering.firstSite(block + 1);
      for (int site = lowering.firstSite(block); site < last; site++) {
        for (int index = 0; index < running.size(); index++) {
          int group = running.get(index);
          plan.part(groups[group].records.get(request[group]++), groups[group].mask);
        }
        plan.request(site, mask, groups[leader].frames.get(step[leader]));
      }
      for (int index = 0; index < running.size(); index++) {
        int group = running.get(index);
        turn[group] = turnOf(groups[group], ++step[group]);
      }
    }
    return plan.build();
  }

  /** Collects the groups whose turn is next. False when all have finished. */
  private static boolean choose(long[] turn, IntArrayList running) {
    long earliest = Long.MAX_VALUE;
    for (long each : turn) {
      earliest = Math.min(earliest, each);
    }
    running.clear();
    for (int group = 0; group < turn.length; group++) {
      if (turn[group] == earliest) {
        running.add(group);
      }
    }
    return earliest != Long.MAX_VALUE;
  }

  /**
   * Lanes in a deeper call go first, then those earlier in the code. Lanes that are about to repeat
   * a loop wait at its end for the rest, inner loops before outer ones.
   */
  private long turnOf(LaneGroup group, int step) {
    if (step == group.blocks.size()) {
      return Long.MAX_VALUE;
    }
    FlowOrder order = lowering.machineOrder;
    int block = group.blocks.get(step);
    boolean repeats =
        step > 0 && order.isHeader(block) && order.inLoop(group.blocks.get(step - 1), block);
    long place =
        repeats
            ? ((long) order.loopEnd(block) << 20) - 1 - order.rank(block)
            : (long) order.rank(block) << 20;
    return ((long) -group.depths.get(step) << 42) + place;
  }

  /** Splits the warp into sets of lanes that every entry of the log has all of or none of. */
  private static int[] groupMasks(IntArrayList log) {
    IntArrayList groups = new IntArrayList();
    int seen = 0;
    int previous = 0;
    for (int at = 1; at < log.size() && groups.size() < LanePattern.LANES; at += 2) {
      int mask = log.get(at);
      if (mask == previous) {
        continue;
      }
      previous = mask;
      for (int group = groups.size() - 1; group >= 0; group--) {
        int inside = groups.get(group) & mask;
        if (inside != 0 && inside != groups.get(group)) {
          groups.add(groups.get(group) & ~mask);
          groups.set(group, inside);
        }
      }
      if ((mask & ~seen) != 0) {
        groups.add(mask & ~seen);
        seen |= mask;
      }
    }
    int[] masks = groups.toArray();
    return Arrays.stream(masks)
        .boxed()
        .sorted(Comparator.comparingInt(Integer::numberOfTrailingZeros))
        .mapToInt(Integer::intValue)
        .toArray();
  }
}
