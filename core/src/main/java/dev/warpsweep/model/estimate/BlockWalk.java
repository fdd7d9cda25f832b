package dev.warpsweep.model.estimate;

import dev.warpsweep.model.l2.FlowCounts;
import dev.warpsweep.trace.BlockRun;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.WarpCursor;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Follows a block's warps side by side, a leg at a time, and gives their requests that may reach
 * L2. A warp's leg ends with a stretch that has such requests, since what follows mostly waits for
 * them, or after so many of them.
 */
final class BlockWalk {
  /** A loop without such requests takes many legs, so that it can be given up. */
  private static final int LONGEST_LEG_STEPS = 256;

  /** Hears a request that is not empty. {@code phase} is as in {@link FlowCounts}. */
  interface Visitor {
    void request(int warp, int phase, int site, LanePattern pattern, long base);
  }

  private final Code code;
  private final int[][] cachedSites;
  private final int legRequests;
  private final WarpCursor[] cursors;

  // For each warp: how many sites of its stretch are still to be given, and its phase.
  private final int[] sitesLeft;
  private final int[] phases;

  private long liveWarps;

  /** The steps and requests that it has followed. */
  long effort;

  /** {@code cachedSites} is from {@link #cachedSitesOf}. */
  BlockWalk(Code code, int[][] cachedSites, int warps, int legRequests) {
    this.code = code;
    this.cachedSites = cachedSites;
    this.legRequests = legRequests;
    cursors = new WarpCursor[warps];
    Arrays.setAll(cursors, warp -> new WarpCursor());
    sitesLeft = new int[warps];
    phases = new int[warps];
  }

  /** For each stretch, its sites whose requests go through L1. */
  static int[][] cachedSitesOf(Code code) {
    return IntStream.range(0, code.stretches().size())
        .mapToObj(
            stretch ->
                IntStream.range(code.firstSite(stretch), code.firstSite(stretch + 1))
                    .filter(site -> code.sites().get(site).space().isCached())
                    .toArray())
        .toArray(int[][]::new);
  }

  void start(BlockRun run, long block) {
    for (int warp = 0; warp < cursors.length; warp++) {
      cursors[warp].start(run, block, warp);
    }
    Arrays.fill(sitesLeft, 0);
    Arrays.fill(phases, 0);
    liveWarps = -1L >>> (Long.SIZE - cursors.length);
  }

  boolean hasEnded() {
    return liveWarps == 0;
  }

  /** Goes on by a leg, and returns the instructions that it came to. */
  long next(Visitor visitor) {
    long instructions = 0;
    for (long left = liveWarps; left != 0; left &= left - 1) {
      int warp = Long.numberOfTrailingZeros(left);
      instructions += findRequests(warp);
      if (sitesLeft[warp] > 0) {
        giveRequests(warp, visitor);
        // Looking ahead lets the block end with its last requests.
        instructions += findRequests(warp);
      }
    }
    return instructions;
  }

  private long findRequests(int warp) {
    WarpCursor cursor = cursors[warp];
    long instructions = 0;
    for (int steps = 0; sitesLeft[warp] == 0 && steps < LONGEST_LEG_STEPS; steps++) {
      if (!cursor.nextStep()) {
        liveWarps &= ~(1L << warp);
        break;
      }
      effort++;
      instructions += code.instructions(cursor.stretch());
      sitesLeft[warp] = cachedSites[cursor.stretch()].length;
    }
    return instructions;
  }

  private void giveRequests(int warp, Visitor visitor) {
    WarpCursor cursor = cursors[warp];
    int[] sites = cachedSites[cursor.stretch()];
    for (int given = 0; given < legRequests && sitesLeft[warp] > 0; given++) {
      int site = sites[sites.length - sitesLeft[warp]--];
      effort++;
      if (code.hasBulkCopies() && code.sites().get(site).access().isBulk()) {
        code.bulkCopy(site)
            .requests(
                cursor,
                (pattern, base) -> visitor.request(warp, phases[warp], site, pattern, base));
      } else if (cursor.pattern(site).mask() != 0) {
        visitor.request(warp, phases[warp], site, cursor.pattern(site), cursor.base(site));
      }
    }
    phases[warp] = Math.min(FlowCounts.PHASES - 1, phases[warp] + (sitesLeft[warp] == 0 ? 1 : 0));
  }
}
