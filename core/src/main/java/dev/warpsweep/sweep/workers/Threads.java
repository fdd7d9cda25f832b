package dev.warpsweep.sweep.workers;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/** Runs tasks in this JVM, with no Spark. */
public record Threads(int cores) implements Workers {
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
    ExecutorService pool = Executors.newFixedThreadPool(cores);
    try {
      CompletionService<Map.Entry<Integer, R>> results = new ExecutorCompletionService<>(pool);
      List<Future<Map.Entry<Integer, R>>> started =
          IntStream.range(0, tasks.size())
              .mapToObj(i -> results.submit(() -> Map.entry(i, tasks.get(i).run(Path::of))))
              .toList();
      for (int left = started.size(); left > 0; left--) {
        Map.Entry<Integer, R> result = results.take().get();
        done.accept(result.getValue(), result.getKey());
      }
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause
          ? cause
          : new IllegalStateException(e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    } finally {
      pool.shutdownNow();
    }
  }

  @Override
  public void close() {}
}
