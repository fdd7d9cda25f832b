package dev.warpsweep.model;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import dev.warpsweep.cache.SectoredCache;
import java.util.Arrays;

/** What L2 holds, which lasts from one launch to the next. */
final class L2Contents {
  /** A set can keep the byte masks of this many partly written segments. */
  static final int PARTIALS_PER_SET = 2;

  /** For each of those, newest first: the segment plus one, or 0; then its bytes in two longs. */
  static final int PARTIAL_WORDS = 3;

  final SectoredCache[] slices;
  final long[][] partials;

  /** The tally rows of earlier launches; a dirty line remembers its writer's row counted from 0. */
  int earlierRows;

  long tick;

  L2Contents(Architecture gpu) {
    slices = new SectoredCache[gpu.whole(Key.L2_SLICES)];
    Arrays.setAll(
        slices,
        slice ->
            new SectoredCache(
                gpu.l2Sets(), gpu.whole(Key.L2_WAYS), gpu.policy(Key.L2_REPLACEMENT)));
    partials = new long[slices.length][gpu.l2Sets() * PARTIALS_PER_SET * PARTIAL_WORDS];
  }
}
