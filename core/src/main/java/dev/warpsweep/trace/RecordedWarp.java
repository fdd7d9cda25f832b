package dev.warpsweep.trace;

import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** All that one warp did, as a {@link WarpRecorder} gives it: a script and origins. Immutable. */
public final class RecordedWarp {
  private final Script script;

  /** For each site on the script's route, the base of the first request that was not empty. */
  final long[] origins;

  /** Changes {@code lanes}, the addresses by lane, and returns the mask of those still active. */
  public interface Rewrite {
    int apply(int site, int mask, long[] lanes);
  }

  RecordedWarp(Script script, long[] origins) {
    this.script = script;
    this.origins = origins;
  }

  /** Equal for two warps if one repeats the other at an offset for each site. */
  public Script script() {
    return script;
  }

  /** The base of its first request at a site that was not empty; 0 if there was none. */
  public long origin(int site) {
    int slot = script.route.slots[site];
    return slot < 0 ? 0 : origins[slot];
  }

  /** The same warp with every request of site {@code s} moved by {@code shiftBySite[s]}. */
  public RecordedWarp shifted(long[] shiftBySite) {
    long[] moved = origins.clone();
    for (int slot = 0; slot < moved.length; slot++) {
      moved[slot] += shiftBySite[script.route.sites[slot]];
    }
    return new RecordedWarp(script, moved);
  }

  /**
   * The warp with the requests of some sites rewritten, once for all the trips of a loop. Null if
   * that cannot be done: the script is in pages, or one of those requests moves from trip to trip.
   *
   * @param evenIfMoving whether the rewriting is the same wherever a request leads
   */
  public @Nullable RecordedWarp rewritten(
      IntPredicate sites, boolean evenIfMoving, Rewrite rewrite) {
    ScriptPage page = script.whole;
    if (page == null || (!evenIfMoving && page.moves(sites))) {
      return null;
    }
    LanePattern[] patterns = page.patterns().clone();
    long[] offsets = page.offsets().clone();
    long[] moved = origins.clone();
    Arrays.setAll(moved, slot -> sites.test(script.route.sites[slot]) ? 0 : origins[slot]);
    LanePattern[] last = new LanePattern[origins.length];
    long[] lanes = new long[LanePattern.LANES];
    page.forEachRequest(
        (request, site, loop) -> {
          if (sites.test(site)) {
            int slot = script.route.slots[site];
            patterns[request].addresses(origins[slot] + offsets[request], lanes);
            int mask = rewrite.apply(site, patterns[request].mask(), lanes);
            patterns[request] = LanePattern.EMPTY;
            offsets[request] = 0;
            if (mask != 0) {
              long base = lanes[Integer.numberOfTrailingZeros(mask)];
              moved[slot] = last[slot] == null ? base : moved[slot];
              if (last[slot] == null || !last[slot].describes(mask, lanes)) {
                last[slot] = LanePattern.of(mask, lanes);
              }
              patterns[request] = last[slot];
              offsets[request] = base - moved[slot];
            }
          }
        });
    return new RecordedWarp(new Script(new ScriptPage(page.route(), patterns, offsets)), moved);
  }

  /** A cursor before its first step. */
  public WarpCursor cursor() {
    WarpCursor cursor = new WarpCursor();
    cursor.start(script, origins, 0);
    return cursor;
  }
}
