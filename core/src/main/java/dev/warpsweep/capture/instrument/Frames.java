package dev.warpsweep.capture.instrument;

import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.Layout;
import java.util.ArrayList;
import java.util.List;

/**
 * One thread's called functions: where their variables really are, and where the trace has them.
 */
final class Frames {
  static final long NOWHERE = -1;

  private final Layout layout;
  private final long entryFrameBytes;
  private final List<Variable> variables = new ArrayList<>();
  private long top;

  private record Variable(long logged, long bytes, long offset) {}

  Frames(Kernel kernel) {
    layout = kernel.layout();
    entryFrameBytes = layout.frameBytes(kernel.entry());
    top = entryFrameBytes;
  }

  void clear() {
    variables.clear();
    top = entryFrameBytes;
  }

  void push(Probe.Push push, long logged) {
    variables.add(
        new Variable(logged, push.variable().bytes(), top + layout.offsetOf(push.variable())));
    top += push.last() ? layout.frameBytes(push.function()) : 0;
  }

  void pop(Probe.Pop pop) {
    variables.subList(variables.size() - pop.variables(), variables.size()).clear();
    top -= layout.frameBytes(pop.function());
  }

  /** The offset in the trace's stack, or {@link #NOWHERE}. */
  long offsetOf(long logged) {
    for (int i = variables.size() - 1; i >= 0; i--) {
      Variable variable = variables.get(i);
      if (logged >= variable.logged && logged < variable.logged + variable.bytes) {
        return variable.offset + logged - variable.logged;
      }
    }
    return NOWHERE;
  }
}
