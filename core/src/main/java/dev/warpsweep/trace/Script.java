package dev.warpsweep.trace;

/**
 * All that a warp does, apart from where in memory it starts. Warps that repeat one another at an
 * offset share a script.
 *
 * @param patterns for each request of the route, an index into {@link Chunk#patterns}
 * @param offsets for each request, how far its base lies from the warp's origin for that site; 0
 *     for an empty request and for the site's first that is not empty
 */
public record Script(Route route, int[] patterns, long[] offsets) {
  /** The requests in which some lane takes part. */
  public int requests() {
    int count = 0;
    for (int pattern : patterns) {
      count += pattern == Chunk.EMPTY_PATTERN ? 0 : 1;
    }
    return count;
  }
}
