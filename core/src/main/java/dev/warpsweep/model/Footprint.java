package dev.warpsweep.model;

import dev.warpsweep.trace.LanePattern;
import org.jspecify.annotations.Nullable;

/** What one request touches, relative to its base, and what that costs the load-store unit. */
final class Footprint {
  /** What this was last worked out for. */
  @Nullable LanePattern pattern;

  @Nullable LanePattern otherPattern;
  long key;

  /** Segments: the aligned pieces, normally 128-byte lines, that L1 looks up and asks L2 for. */
  int segments;

  /** For each, its distance from the base's segment << 8 | whole sectors << 4 | touched sectors. */
  long[] entries = new long[4];

  /** For each, a bit for every byte touched, in two longs. */
  long[] bytes = new long[8];

  /** 32-byte sectors as Nsight Compute counts them at L1. */
  int sectors;

  int idealSectors;
  int tags;

  /** Passes through the data array. */
  int wavefronts;

  int idealWavefronts;

  /** Slots of the unit that the request holds: the more of its tag and data passes. */
  int slots;

  /** Texture quads, or distinct constant addresses. */
  int requests;

  static int sectorsOf(long entry) {
    return (int) entry & 15;
  }

  static int wholeSectorsOf(long entry) {
    return (int) entry >> 4 & 15;
  }
}
