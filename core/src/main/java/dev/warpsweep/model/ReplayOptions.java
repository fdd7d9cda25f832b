package dev.warpsweep.model;

import dev.warpsweep.model.common.ReplayListener;
import org.jspecify.annotations.Nullable;

/**
 * How to replay.
 *
 * @param warmCaches predict a repeated run, which finds in L2 what the one before left there
 * @param threads how many threads may work on the one trace; results do not depend on it
 */
public record ReplayOptions(boolean warmCaches, int threads, @Nullable ReplayListener listener) {
  public static final ReplayOptions DEFAULT = new ReplayOptions(false, 1, null);
}
