package dev.warpsweep.sweep.workers;

import java.util.List;
import java.util.function.ObjIntConsumer;

/** Threads or a cluster. */
public interface Workers extends AutoCloseable {
  /** How many tasks run at once. */
  int cores();

  /** How many threads one task could keep busy. */
  int coresPerJvm();

  /** Whether what a task writes to its disk is there for every other task. */
  boolean shareDisk();

  /**
   * Starts the tasks in their order and returns when all have ended. {@code done} hears each result
   * once, with its task's index, from one thread at a time. Several threads may call this at once,
   * and then share the cores.
   */
  <R> void run(List<? extends Task<R>> tasks, ObjIntConsumer<R> done);

  /** The same, where {@code underWay} may hear, on any thread, what share of a task is done. */
  default <R> void run(
      List<? extends Task<R>> tasks, ObjIntConsumer<R> done, ObjIntConsumer<Double> underWay) {
    run(tasks, done);
  }

  @Override
  void close();
}
