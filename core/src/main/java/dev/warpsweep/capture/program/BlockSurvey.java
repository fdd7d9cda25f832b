package dev.warpsweep.capture.program;

import java.util.Optional;

/** What a back end can tell a {@link LaunchSink} that must choose more blocks. */
public interface BlockSurvey {
  /** What the launch has cost so far, given the warp instructions in the chunks handed over. */
  default long executedInstructions(long handedOver) {
    return handedOver;
  }

  /** Hands over any blocks that it still holds. */
  default void flush() {}

  /**
   * The work of some blocks, in any one unit, without recording them. Empty if they cannot be run
   * out of turn.
   *
   * @param blocks in rising order
   */
  Optional<long[]> workOf(long[] blocks);
}
