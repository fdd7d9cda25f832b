package dev.warpsweep.sweep.workers;

import dev.warpsweep.Parallel;
import dev.warpsweep.io.files.LocalStore;
import dev.warpsweep.io.files.Stores;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.function.DoubleConsumer;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/** Runs tasks in this JVM, with no Spark. */
public final class Threads implements Workers {
  private final int cores;
  private final Stores stores;
  private final Semaphore freeCores;

  public Threads(int cores, Stores stores) {
    this.cores = cores;
    this.stores = stores;
    freeCores = new Semaphore(cores, true);
  }

  @Override
  public int cores() {
    return cores;
  }

  @Override
  public int coresPerJvm() {
    return cores;
  }

  @Override
  public boolean shareDisk() {
    return true;
  }

  @Override
  public <R> void run(List<? extends Task<R>> tasks, ObjIntConsumer<R> done) {
    run(tasks, done, (share, index) -> {});
  }

  @Override
  public <R> void run(
      List<? extends Task<R>> tasks, ObjIntConsumer<R> done, ObjIntConsumer<Double> underWay) {
    Object turn = new Object();
    Parallel.map(
        cores,
        IntStream.range(0, tasks.size()).boxed().toList(),
        index -> {
          R result = run(tasks.get(index), share -> underWay.accept(share, index));
          synchronized (turn) {
            done.accept(result, index);
          }
          return index;
        });
  }

  private <R> R run(Task<R> task, DoubleConsumer progress) {
    freeCores.acquireUninterruptibly();
    try {
      return RemoteFiles.run(task, stores, LocalStore::path, progress);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      freeCores.release();
    }
  }

  @Override
  public void close() {}
}
