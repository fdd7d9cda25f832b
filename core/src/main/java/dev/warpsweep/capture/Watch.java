package dev.warpsweep.capture;

import dev.warpsweep.trace.Chunk;

/** Looks at a launch's chunks as they are captured, and may have the capture start again. */
interface Watch {
  /** Takes the chunks in order. */
  void see(Chunk chunk);

  /** Called after the last. */
  default void end() {}

  /** Ends the capture, which is to take this plan's blocks instead. */
  final class Replan extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient SamplePlan plan;

    Replan(SamplePlan plan) {
      super(null, null, false, false);
      this.plan = plan;
    }
  }
}
