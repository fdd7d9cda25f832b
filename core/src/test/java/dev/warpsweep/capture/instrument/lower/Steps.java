package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Trace;
import dev.warpsweep.trace.WarpCursor;
import java.util.ArrayList;
import java.util.List;

/** The steps of a trace's first warp. */
final class Steps {
  record Step(int stretch, int mask) {}

  private Steps() {}

  static List<Step> of(Trace trace) {
    return of(trace.chunks(0).next());
  }

  static List<Step> of(Chunk chunk) {
    List<Step> steps = new ArrayList<>();
    for (WarpCursor cursor = chunk.cursor(0, 0); cursor.nextStep(); ) {
      steps.add(new Step(cursor.stretch(), cursor.mask()));
    }
    return steps;
  }
}
