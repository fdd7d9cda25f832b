package dev.warpsweep.model.l1;

import dev.warpsweep.trace.LanePattern;
import org.jspecify.annotations.Nullable;

/** What one request touches, relative to its base, and what that costs the load-store unit. */
public final class CoalescedAccess {
  /** What this was last worked out for. */
  @Nullable LanePattern pattern;

  @Nullable LanePattern otherPattern;
  long key;

  /** Segments: the aligned pieces, normally 128-byte lines, that L1 looks up and asks L2 for. */
  public int segments;

  /** For each, its distance from the base's segment << 8 | whole sectors << 4 | touched sectors. */
  public long[] entries = new long[4];

  /** For each, a bit for every byte touched, in two longs. */
  long[] bytes = new long[8];

  /** 32-byte sectors as Nsight Compute counts them at L1. */
  public int sectors;

  public int idealSectors;
  public int tags;

  /** Passes through the data array. */
  public int wavefronts;

  public int idealWavefronts;

  /** Slots of the unit that the request holds: the more of its tag and data passes. */
  public int slots;

  /** Texture quads, or distinct constant addresses. */
  public int requests;
}
