package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.capture.instrument.lower.Stretches.Split;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.WarpRecorder;

/**
 * Repeats the code that a warp runs a few lanes at a time: once for each group of a vote's members,
 * or for each lane on one address in a compare-and-swap loop that stands for an atomic. Rounds lost
 * to other warps depend on timing and are left out.
 */
final class Rounds {
  private final Lowering lowering;
  private final Code code;
  private final Plan plan;
  private final GroupLog groupLog;
  private final int[][] executions;
  private final WarpRecorder recorder;
  private final long[] lanes = new long[LanePattern.LANES];

  // Of the machine block at hand.
  private int requestOfSiteZero;
  private boolean retries;

  private Rounds(Lowering lowering, Plan plan, GroupLog groupLog, WarpRecorder recorder) {
    this.recorder = recorder;
    this.lowering = lowering;
    this.plan = plan;
    this.groupLog = groupLog;
    code = lowering.code();
    executions = new int[lowering.stretches.counters()][LanePattern.LANES];
  }

  static void record(Lowering lowering, Plan plan, GroupLog groupLog, WarpRecorder recorder) {
    Rounds warp = new Rounds(lowering, plan, groupLog, recorder);
    int request = 0;
    for (int step = 0; step < plan.blocks.length; step++) {
      int block = plan.blocks[step];
      warp.requestOfSiteZero = request - lowering.firstSite(block);
      warp.retries = lowering.retries(block);
      warp.run(
          lowering.stretches.first(block), lowering.stretches.first(block + 1), plan.masks[step]);
      request += lowering.firstSite(block + 1) - lowering.firstSite(block);
    }
  }

  private void run(int from, int to, int mask) {
    boolean bypassed = false;
    int stretch = from;
    while (stretch < to) {
      Split split = bypassed ? null : lowering.stretches.splitAt(stretch);
      if (split == null) {
        // A detour has copies of the accesses that it goes around, but they have no sites there.
        boolean runs = !bypassed || code.firstSite(stretch) < code.firstSite(stretch + 1);
        for (int waiting = runs ? mask : 0; waiting != 0; ) {
          waiting = round(stretch, waiting);
        }
        stretch++;
      } else if (split.branches()) {
        round(stretch++, mask);
        bypassed = groupsAt(split, mask).length > 1;
        run(split.from(), bypassed ? split.to() : split.from(), mask);
      } else if (split.from() == split.to()) {
        int leaders = 0;
        for (int group : groupsAt(split, mask)) {
          leaders |= Integer.lowestOneBit(group);
        }
        round(stretch++, leaders);
      } else {
        for (int group : groupsAt(split, mask)) {
          round(stretch, Integer.lowestOneBit(group));
          run(split.from(), split.to(), group);
        }
        stretch = split.to();
      }
    }
  }

  private int[] groupsAt(Split split, int mask) {
    int[] counts = executions[split.counter()];
    for (int waiting = split.counts() ? mask : 0; waiting != 0; waiting &= waiting - 1) {
      counts[Integer.numberOfTrailingZeros(waiting)]++;
    }
    return groupLog.split(split.grouping(), mask, counts);
  }

  /** Runs a stretch once, and returns the lanes that must run it again. */
  private int round(int stretch, int mask) {
    recorder.step(stretch, mask);
    int losers = 0;
    for (int site = code.firstSite(stretch); site < code.firstSite(stretch + 1); site++) {
      LanePattern pattern = plan.patterns[requestOfSiteZero + site];
      long base = plan.bases[requestOfSiteZero + site];
      int active = pattern.mask() & mask;
      if (!retries && active == pattern.mask()) {
        recorder.request(pattern, base);
        continue;
      }
      for (int waiting = active; waiting != 0; waiting &= waiting - 1) {
        int lane = Integer.numberOfTrailingZeros(waiting);
        lanes[lane] = base + pattern.offsetOfLane(lane);
        for (int lower = retries ? active & ~waiting : 0; lower != 0; lower &= lower - 1) {
          losers |= lanes[Integer.numberOfTrailingZeros(lower)] == lanes[lane] ? 1 << lane : 0;
        }
      }
      recorder.request(active, lanes);
    }
    return losers;
  }
}
