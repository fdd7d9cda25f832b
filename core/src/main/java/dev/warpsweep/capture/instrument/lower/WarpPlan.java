package dev.warpsweep.capture.instrument.lower;

import com.carrotsearch.hppc.IntArrayList;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Generic;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Space;
import dev.warpsweep.trace.WarpRecorder;
import java.util.Arrays;

/**
 * How to turn any log with one path into a warp of the trace: its steps, and for each request the
 * logged accesses whose lanes make it up. Most warps share a few plans.
 */
final class WarpPlan {
  /** In place of a logged access to take whole: the request is put together from {@link #parts}. */
  private static final int IN_PARTS = -1;

  final int[] path;
  private final Lowering lowering;

  /** Pairs of a stretch and its lanes. */
  private final IntArrayList steps = new IntArrayList();

  /** For each request, a logged access or {@link #IN_PARTS}. */
  private final IntArrayList sources = new IntArrayList();

  /** For each request in parts: a count, then that many pairs of a logged access and its lanes. */
  private final IntArrayList parts = new IntArrayList();

  /** Such pairs for the request that is being planned. */
  private final IntArrayList open = new IntArrayList();

  // The latest request of each site, while a warp is recorded.
  private final int[] masks;
  private final long[] bases;
  private final long[] lanes = new long[LanePattern.LANES];

  WarpPlan(Lowering lowering, int[] path) {
    this.lowering = lowering;
    this.path = path;
    masks = new int[lowering.bindings.length];
    bases = new long[masks.length];
  }

  /** About how many numbers it holds. */
  int size() {
    return path.length + steps.size() + sources.size() + parts.size() + 3 * masks.length;
  }

  void addStep(int stretch, int mask) {
    steps.add(stretch, mask);
  }

  /** Some lanes of the step's next request take their addresses from a logged access. */
  void addLanes(int access, int mask) {
    for (int at = 0; at < open.size(); at += 2) {
      if (open.get(at) == access) {
        open.set(at + 1, open.get(at + 1) | mask);
        return;
      }
    }
    if (access != LanePath.NO_ACCESS) {
      open.add(access, mask);
    }
  }

  void endRequest(int site, WarpLog log) {
    Binding binding = lowering.bindings[site];
    if (binding.ptx() != null) {
      boolean whole =
          open.size() == 2
              && open.get(1) == log.patterns[open.get(0)].mask()
              && binding.keepsPattern();
      sources.add(whole ? open.get(0) : IN_PARTS);
      if (!whole) {
        parts.add(open.size() / 2);
        parts.add(open.buffer, 0, open.size());
      }
    }
    open.clear();
  }

  /** Records the warp of a log that has this plan's path. */
  void record(WarpLog log, WarpRecorder recorder) {
    Code code = lowering.code();
    for (int step = 0, request = 0, part = 0; step < steps.size(); step += 2) {
      int stretch = steps.get(step);
      recorder.step(stretch, steps.get(step + 1));
      for (int site = code.firstSite(stretch); site < code.firstSite(stretch + 1); site++) {
        Binding binding = lowering.bindings[site];
        if (binding.ptx() == null) {
          Arrays.fill(lanes, binding.offset());
          recorder.request(steps.get(step + 1), lanes);
          continue;
        }
        int access = sources.get(request++);
        if (access == IN_PARTS) {
          int mask = gather(binding, log, part);
          part += 1 + 2 * parts.get(part);
          check(site, mask, mask == 0 ? 0 : lanes[Integer.numberOfTrailingZeros(mask)]);
          recorder.request(mask, lanes);
        } else {
          check(site, log.patterns[access].mask(), binding.address(log.bases[access]));
          recorder.request(log.patterns[access], bases[site]);
        }
      }
    }
  }

  /** Holds a request against the one before it that has the {@link SameBase}. */
  private void check(int site, int mask, long base) {
    int earlier = lowering.sameBase[site];
    if (earlier != SameBase.NONE && mask != 0 && mask == masks[earlier]) {
      NotLowerable.unless(
          base - bases[earlier]
              == lowering.bindings[site].offset() - lowering.bindings[earlier].offset(),
          "the assembler has reordered the copies of an access");
    }
    masks[site] = mask;
    bases[site] = base;
  }

  /** Fills {@link #lanes} with a request's addresses, and returns its lanes. */
  private int gather(Binding binding, WarpLog log, int part) {
    int mask = 0;
    for (int pair = part + 1; pair <= part + 2 * parts.get(part); pair += 2) {
      int access = parts.get(pair);
      for (int left = parts.get(pair + 1); left != 0; left &= left - 1) {
        int lane = Integer.numberOfTrailingZeros(left);
        long address = log.bases[access] + log.patterns[access].offsetOfLane(lane);
        boolean generic = binding.source().space() == null;
        lanes[lane] = binding.address(generic ? Generic.inSpace(address) : address);
        mask |= !generic || leadsTo(binding.site(), Generic.spaceOf(address)) ? 1 << lane : 0;
      }
    }
    return binding.byLeader() ? Integer.highestOneBit(mask) : mask;
  }

  private static boolean leadsTo(Site site, Space space) {
    NotLowerable.unless(
        space != Space.CONSTANT || site.space() == Space.CONSTANT,
        "it reads constants by a generic address");
    return site.space() == space;
  }
}
