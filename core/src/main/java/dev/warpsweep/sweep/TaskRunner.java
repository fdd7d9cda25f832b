package dev.warpsweep.sweep;

import dev.warpsweep.Digests;
import dev.warpsweep.Parallel;
import dev.warpsweep.model.CacheState;
import dev.warpsweep.sweep.TaskSplitter.Job;
import dev.warpsweep.sweep.journal.Journal;
import dev.warpsweep.sweep.journal.TaskResult;
import dev.warpsweep.sweep.plan.Configuration;
import dev.warpsweep.sweep.plan.SweepPlan;
import dev.warpsweep.sweep.workers.Workers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Has the workers capture and replay the jobs of one plan. Threads bring it parts of them at once.
 */
final class TaskRunner {
  private final CacheState caches;
  private final double effort;
  private final Workers workers;
  private final Journal journal;

  private final Progress progress;
  private final RowCollector collector;
  private final long allReplays;
  private final Progress.Stage capturing;
  private final Progress.Stage replaying;

  /** For the captures and the first replays of a plan. */
  TaskRunner(
      SweepPlan plan,
      double effort,
      Workers workers,
      Journal journal,
      Progress progress,
      RowCollector collector) {
    this(
        plan.caches(),
        effort,
        workers,
        journal,
        progress,
        collector,
        plan.compilations().size(),
        "Replaying",
        Stream.concat(plan.traces().stream(), plan.compilations().stream())
            .mapToLong(use -> use.configurations().size())
            .sum());
  }

  private TaskRunner(
      CacheState caches,
      double effort,
      Workers workers,
      Journal journal,
      Progress progress,
      RowCollector collector,
      int captures,
      String stage,
      long allReplays) {
    this.caches = caches;
    this.effort = effort;
    this.workers = workers;
    this.journal = journal;
    this.progress = progress;
    this.collector = collector;
    this.allReplays = allReplays;
    capturing = progress.stage("Capturing", captures);
    replaying = progress.stage(stage, allReplays);
  }

  /** Replays some jobs again with another effort. Their new rows replace the old. */
  void refine(List<Job> jobs, double otherEffort) {
    TaskRunner again =
        new TaskRunner(
            caches,
            otherEffort,
            workers,
            journal,
            progress,
            collector,
            0,
            "Refining",
            replays(jobs));
    again.replay(again.unfinished(jobs));
  }

  /** The jobs are all of stored traces, or all still to be captured. */
  void run(List<Job> jobs) {
    List<Job> rest = unfinished(jobs);
    // Where the next task might not find the trace, each captures what it replays.
    if (rest.stream().anyMatch(TaskRunner::needsCapture) && workers.shareDisk()) {
      captureAndReplay(rest);
    } else {
      replay(rest);
    }
  }

  /** Takes work that will not be done off the counts. */
  void drop(int captures, int replays) {
    capturing.drop(captures);
    replaying.drop(replays);
  }

  private static boolean needsCapture(Job job) {
    return job.source() instanceof TraceSource.Captured;
  }

  /** Takes from the journal what an earlier sweep finished, and returns the rest. */
  private List<Job> unfinished(List<Job> jobs) {
    if (journal.isEmpty()) {
      return jobs;
    }
    List<Job> rest = new ArrayList<>();
    for (Job job : jobs) {
      List<Configuration> missing = new ArrayList<>();
      List<String> keys = keys(job);
      for (int index = 0; index < keys.size(); index++) {
        Configuration configuration = job.configurations().get(index);
        journal
            .find(keys.get(index))
            .ifPresentOrElse(
                run -> collector.add(job.order(), run), () -> missing.add(configuration));
      }
      drop(missing.isEmpty() && needsCapture(job) ? 1 : 0, keys.size() - missing.size());
      if (!missing.isEmpty()) {
        rest.add(job.on(missing));
      }
    }

    return rest;
  }

  /**
   * Captures first, so that each variant is captured once and the replays know their cost. Those
   * that are ready start as soon as the last captures leave a core idle.
   */
  private void captureAndReplay(List<Job> jobs) {
    List<Job> wanted =
        jobs.stream().sorted(Comparator.comparingDouble(Job::cost).reversed()).toList();
    List<Job> early = new ArrayList<>();
    List<Job> late = new ArrayList<>();
    int earlyCount = wanted.size() - Math.min(workers.cores() - 1, wanted.size() / 2);
    CompletableFuture<List<Job>> coreIsIdle = new CompletableFuture<>();
    AtomicInteger ended = new AtomicInteger();
    ObjIntConsumer<TaskResult> done =
        (result, index) -> {
          int place = ended.incrementAndGet();
          captured(wanted.get(index), result)
              .ifPresent(place <= earlyCount ? early::add : late::add);
          if (place == earlyCount) {
            coreIsIdle.complete(early);
          }
        };
    capturing.begin();
    Supplier<List<Job>> capture =
        () -> {
          try {
            workers.run(wanted.stream().map(job -> task(job.on(List.of()), 1)).toList(), done);
            return late;
          } finally {
            coreIsIdle.complete(List.of());
          }
        };
    Parallel.map(
        2,
        List.<Supplier<List<Job>>>of(capture, coreIsIdle::join),
        ready -> {
          replay(ready.get());
          return ready;
        });
  }

  /** The job with its true cost; or nothing, if the variant's rows are those of a fault. */
  private Optional<Job> captured(Job job, TaskResult result) {
    capturing.advance(1, 1);
    if (result.fault() == TaskResult.Fault.NONE) {
      return Optional.of(new Job(job.order(), job.source(), result.cost(), job.configurations()));
    }
    collector.add(
        job.order(),
        TaskResult.failed(
            job.source().subject(), job.configurations(), result.fault(), result.reason()));
    drop(0, job.configurations().size());
    return Optional.empty();
  }

  private void replay(List<Job> jobs) {
    if (jobs.isEmpty()) {
      return;
    }
    // The rest of the sweep may not be captured yet, and is taken to cost as much for each replay.
    double meanCost = jobs.stream().mapToDouble(Job::totalCost).sum() / (double) replays(jobs);
    double total = meanCost * (double) allReplays;
    List<Job> pieces = TaskSplitter.cut(jobs, total, workers.cores());
    double[] shares = new double[pieces.size()];
    ObjIntConsumer<Double> underWay =
        (share, index) -> {
          if (share > shares[index]) {
            replaying.advance(
                0, (share - shares[index]) * pieces.get(index).totalCost() / meanCost);
            shares[index] = share;
          }
        };
    replaying.begin();
    workers.run(
        pieces.stream()
            .map(piece -> task(piece, TaskSplitter.threads(piece, total, workers)))
            .toList(),
        (result, index) -> {
          Job piece = pieces.get(index);
          collector.add(piece.order(), result);
          if (result.fault() == TaskResult.Fault.NONE) {
            journal.add(keys(piece), result);
          }
          underWay.accept(1.0, index);
          replaying.advance(piece.configurations().size(), 0);
        },
        underWay);
  }

  private SweepTask task(Job job, int threads) {
    return new SweepTask(job.source(), job.configurations(), caches, threads, effort);
  }

  private List<String> keys(Job job) {
    String trace = task(job, 1).context() + job.source().key();
    return job.configurations().stream().map(each -> Digests.of(trace + each.hardware())).toList();
  }

  private static long replays(List<Job> jobs) {
    return jobs.stream().mapToLong(job -> job.configurations().size()).sum();
  }
}
