package dev.warpsweep.capture.cpu;

/** An op that is called as a class's method, which the JVM does faster than an interface's. */
abstract class DirectOp implements Op {
  @Override
  public abstract void run(Warp warp);

  static DirectOp of(Op op) {
    if (op instanceof DirectOp direct) {
      return direct;
    }
    return new DirectOp() {
      @Override
      public void run(Warp warp) {
        op.run(warp);
      }
    };
  }

  /** Runs an op in the active lanes in which a predicate is true. */
  static DirectOp guarded(int predicate, DirectOp op) {
    return new DirectOp() {
      @Override
      public void run(Warp warp) {
        warp.runGuarded(predicate, op);
      }
    };
  }
}
