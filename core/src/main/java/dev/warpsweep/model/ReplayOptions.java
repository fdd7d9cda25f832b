package dev.warpsweep.model;

import dev.warpsweep.model.common.ReplayListener;
import org.jspecify.annotations.Nullable;

/**
 * How to replay.
 *
 * @param threads how many threads may work on the one trace; results do not depend on it
 */
public record ReplayOptions(CacheState caches, int threads, @Nullable ReplayListener listener) {
  public static final ReplayOptions DEFAULT = new ReplayOptions(CacheState.COLD, 1, null);
}
