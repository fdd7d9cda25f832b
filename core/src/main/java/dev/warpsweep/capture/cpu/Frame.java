package dev.warpsweep.capture.cpu;

import org.jspecify.annotations.Nullable;

/** One call of a function by some lanes of a warp, with the edges on which those lanes wait. */
final class Frame {
  final Routine routine;
  final Value[] registers;

  /** The lanes that have not returned or exited, wherever they are. */
  int lanes;

  /** Where its part of the stack ends. */
  long stackEnd;

  @Nullable Frame caller;
  Ending.@Nullable Invoke call;

  // By falling order, so that the last entry runs next.
  private final int[] blocks = new int[Shape.LANES];
  private final long[] orders = new long[Shape.LANES];
  private final int[] masks = new int[Shape.LANES];
  private int waiting;

  Frame(Routine routine, Value[] registers) {
    this.routine = routine;
    this.registers = registers;
  }

  void add(Edge edge, int mask) {
    int at = waiting;
    while (at > 0 && orders[at - 1] < edge.order()) {
      at--;
    }
    if (at > 0 && orders[at - 1] == edge.order()) {
      masks[at - 1] |= mask;
      return;
    }
    for (int i = waiting++; i > at; i--) {
      blocks[i] = blocks[i - 1];
      orders[i] = orders[i - 1];
      masks[i] = masks[i - 1];
    }
    blocks[at] = edge.block();
    orders[at] = edge.order();
    masks[at] = mask;
  }

  boolean hasWaiting() {
    return waiting > 0;
  }

  /** Whether lanes on this edge would run next, and alone. */
  boolean comesFirst(Edge edge) {
    return waiting == 0 || edge.order() < orders[waiting - 1];
  }

  int nextBlock() {
    return blocks[waiting - 1];
  }

  Edge nextEdge() {
    return new Edge(nextBlock(), orders[waiting - 1]);
  }

  /** Removes the lanes that run next, and returns them. */
  int takeNext() {
    return masks[--waiting];
  }

  /** The waiting lanes that will write a register before they read it, if they read it at all. */
  int lanesDoneWith(int register, Executable.Body[] bodies) {
    int done = 0;
    for (int i = 0; i < waiting; i++) {
      done |= bodies[blocks[i]].live.get(register) ? 0 : masks[i];
    }
    return done;
  }
}
