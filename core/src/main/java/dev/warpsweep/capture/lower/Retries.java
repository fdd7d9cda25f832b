package dev.warpsweep.capture.lower;

import dev.warpsweep.IntList;
import dev.warpsweep.trace.ChunkBuilder;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Repeats the compare-and-swap loops that stand for atomics the hardware lacks. Of the lanes on one
 * address, one succeeds in each round. Rounds lost to other warps depend on timing and are left
 * out.
 */
final class Retries {
  private final Lowering lowering;
  private final IntList stretches = new IntList();
  private final IntList masks = new IntList();
  private final List<LanePattern> patterns = new ArrayList<>();
  private final LongStream.Builder bases = LongStream.builder();
  private final long[] lanes = new long[LanePattern.LANES];

  private Retries(Lowering lowering) {
    this.lowering = lowering;
  }

  static void addWarp(Lowering lowering, Plan plan, ChunkBuilder chunks) {
    Retries warp = new Retries(lowering);
    Code code = lowering.code();
    int request = 0;
    for (int step = 0; step < plan.route.stretches().length; step++) {
      int stretch = plan.route.stretches()[step];
      int end = request + code.firstSite(stretch + 1) - code.firstSite(stretch);
      for (int mask = plan.route.masks()[step]; mask != 0; ) {
        mask = warp.round(plan, stretch, mask, request, end);
      }
      request = end;
    }
    Route route = new Route(code, warp.stretches.toArray(), warp.masks.toArray());
    chunks.addWarp(route, warp.patterns.toArray(LanePattern[]::new), warp.bases.build().toArray());
  }

  /** Runs a stretch once, and returns the lanes that must run it again. */
  private int round(Plan plan, int stretch, int mask, int from, int to) {
    stretches.add(stretch);
    masks.add(mask);
    int losers = 0;
    for (int request = from; request < to; request++) {
      LanePattern pattern = plan.patterns[request];
      if (!lowering.retries(stretch)) {
        patterns.add(pattern);
        bases.add(plan.bases[request]);
        continue;
      }
      int active = pattern.mask() & mask;
      for (int waiting = active; waiting != 0; waiting &= waiting - 1) {
        int lane = Integer.numberOfTrailingZeros(waiting);
        lanes[lane] = plan.bases[request] + pattern.offsetOfLane(lane);
        for (int lower = active & ~waiting; lower != 0; lower &= lower - 1) {
          losers |= lanes[Integer.numberOfTrailingZeros(lower)] == lanes[lane] ? 1 << lane : 0;
        }
      }
      patterns.add(LanePattern.of(active, lanes));
      bases.add(active == 0 ? 0 : lanes[Integer.numberOfTrailingZeros(active)]);
    }
    return losers;
  }
}
