package dev.warpsweep.trace;

import java.util.ArrayList;
import java.util.List;

/**
 * A loop of a script, for those who shorten it.
 *
 * @param outerTrips the trips of the loops around it, innermost first
 * @param requests how many stand in its body, each counted once
 * @param periodTrips after this many trips, its requests to buffers lie in their lines as before
 * @param sweepsSmMemory whether it moves through a stack or through constant memory
 */
public record ScriptLoop(
    long trips, List<Long> outerTrips, int requests, int periodTrips, boolean sweepsSmMemory) {
  private static final int LINE_BYTES = 128;

  /** Two or more of a loop's trips. Only its requests to buffers start from trip {@code first}. */
  public record Trips(long first, long count) {}

  static List<ScriptLoop> allOf(Route route) {
    int[] sites = route.loops().isEmpty() ? new int[0] : route.requestSites();
    return route.loops().stream().map(loop -> of(loop, route.code, sites)).toList();
  }

  /** {@code kept} has an entry for each of the page's loops. */
  static ScriptPage shortened(ScriptPage page, List<Trips> kept) {
    Route route = page.route();
    int[] sites = route.requestSites();
    long[] words = route.words.clone();
    long[] offsets = page.offsets().clone();
    for (int index = 0; index < kept.size(); index++) {
      Route.Loop loop = route.loops().get(index);
      words[loop.end + 1] = kept.get(index).count();
      long[] strides = loop.strides();
      for (int at = 0, request = loop.firstRequest; at < strides.length; at++, request++) {
        if (route.code.sites().get(sites[request]).space().reachesBuffers()) {
          offsets[request] += kept.get(index).first() * strides[at];
        }
      }
    }
    return new ScriptPage(new Route(route.code, words), page.patterns(), offsets);
  }

  private static ScriptLoop of(Route.Loop loop, Code code, int[] sites) {
    long[] strides = loop.strides();
    long strideBits = LINE_BYTES;
    boolean sweepsSmMemory = false;
    for (int at = 0; at < strides.length; at++) {
      Space space = code.sites().get(sites[loop.firstRequest + at]).space();
      strideBits |= space == Space.GLOBAL && Math.abs(strides[at]) < LINE_BYTES ? strides[at] : 0;
      sweepsSmMemory |= strides[at] != 0 && (space == Space.LOCAL || space == Space.CONSTANT);
    }
    List<Long> outerTrips = new ArrayList<>();
    for (Route.Loop outer = loop.outer; outer != null; outer = outer.outer) {
      outerTrips.add(outer.trips());
    }
    int period = (int) (LINE_BYTES / Long.lowestOneBit(strideBits));
    return new ScriptLoop(loop.trips(), outerTrips, strides.length, period, sweepsSmMemory);
  }
}
