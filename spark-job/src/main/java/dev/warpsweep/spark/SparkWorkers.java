package dev.warpsweep.spark;

import dev.warpsweep.io.files.Store;
import dev.warpsweep.sweep.workers.Task;
import dev.warpsweep.sweep.workers.Workers;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkException;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import scala.Function1;
import scala.reflect.ClassTag;
import scala.runtime.BoxedUnit;

/** A Spark job for each list of tasks, with a partition for each task. */
final class SparkWorkers implements Workers {
  /** Executors may join at any time, so work is cut for at least this many cores. */
  private static final int LEAST_CLUSTER_CORES = 8;

  private final String master;
  private final CompletableFuture<JavaSparkContext> context;

  /** Spark takes seconds to start, which the caller spends on compiling and planning. */
  SparkWorkers(String master, Supplier<JavaSparkContext> starter) {
    this.master = master;
    // Not the common pool, whose threads lack the class loader that spark-submit gives the jar.
    context =
        CompletableFuture.supplyAsync(starter, start -> new Thread(start, "spark-start").start());
  }

  static boolean inOneJvm(String master) {
    return master.equals("local") || master.startsWith("local[");
  }

  @Override
  public int cores() {
    return Math.max(spark().defaultParallelism(), inOneJvm(master) ? 1 : LEAST_CLUSTER_CORES);
  }

  @Override
  public int coresPerJvm() {
    return inOneJvm(master) ? cores() : spark().getConf().getInt("spark.executor.cores", 1);
  }

  @Override
  public boolean shareDisk() {
    return inOneJvm(master);
  }

  @Override
  public <R> void run(List<? extends Task<R>> tasks, ObjIntConsumer<R> done) {
    if (tasks.isEmpty()) {
      return;
    }
    try {
      runJob(spark(), tasks, done);
    } catch (SparkException e) {
      throw failure(e);
    }
  }

  /** Scala declares no exceptions, so this does it for Spark. */
  private <R> void runJob(
      JavaSparkContext spark, List<? extends Task<R>> tasks, ObjIntConsumer<R> done)
      throws SparkException {
    TaskFiles parcels =
        TaskFiles.pack(
            spark,
            tasks.stream()
                .flatMap(
                    task ->
                        Stream.concat(
                            task.inputs().stream(),
                            task.outputs().stream().filter(Store::isRemote)))
                .collect(Collectors.toSet()),
            shareDisk());
    JavaRDD<Task<R>> partitions = spark.parallelize(new ArrayList<Task<R>>(tasks), tasks.size());
    // Unlike collect(), runJob hands over each result as it comes, and only the first of a task's.
    spark
        .sc()
        .runJob(
            partitions.rdd(),
            new Runner<R>(parcels),
            (index, result) -> {
              done.accept(result, (Integer) index);
              return BoxedUnit.UNIT;
            },
            ClassTag.<R>apply(Object.class));
  }

  @Override
  public void close() {
    context.thenAccept(JavaSparkContext::close).exceptionally(alreadyReported -> null).join();
  }

  private JavaSparkContext spark() {
    try {
      return context.join();
    } catch (CompletionException e) {
      throw failure(e);
    }
  }

  /** Spark has logged the details; the first cause says what went wrong. */
  private static UncheckedIOException failure(Exception e) {
    String cause = ExceptionUtils.getRootCauseMessage(e).lines().findFirst().orElse("");
    return new UncheckedIOException(new IOException("Spark stopped: " + cause, e));
  }

  private record Runner<R>(TaskFiles parcels)
      implements Function1<scala.collection.Iterator<Task<R>>, R>, Serializable {
    @Override
    public R apply(scala.collection.Iterator<Task<R>> partition) {
      try {
        return parcels.run(partition.next());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
