package dev.warpsweep.model;

import java.util.Locale;

/** What L2 holds when a launch starts. L1 always starts empty. */
public enum CacheState {
  /** Nothing for the first launch. Each later one finds what those before it left. */
  COLD,
  /** What the same launches left there, as in a run that is repeated. */
  WARM,
  /**
   * For every launch, what Nsight Compute's flush leaves: only {@code l2.left_dirty_kib} of other,
   * dirty data.
   */
  FLUSHED;

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
