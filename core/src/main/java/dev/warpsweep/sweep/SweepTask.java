package dev.warpsweep.sweep;

import dev.warpsweep.BadInputException;
import dev.warpsweep.model.CacheState;
import dev.warpsweep.model.ReplayOptions;
import dev.warpsweep.results.ReplayCost;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.Subject;
import dev.warpsweep.sweep.journal.ReplayCache;
import dev.warpsweep.sweep.journal.TaskResult;
import dev.warpsweep.sweep.plan.Configuration;
import dev.warpsweep.sweep.workers.Task;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.Manifest;
import dev.warpsweep.trace.store.StoredTrace;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.DoubleConsumer;
import java.util.function.Function;

/** Gets one trace, and replays it on some configurations. With none, it only captures. */
public record SweepTask(
    TraceSource source,
    List<Configuration> configurations,
    CacheState caches,
    int threads,
    double effort)
    implements Task<TaskResult> {

  @Override
  public List<String> inputs() {
    return source.inputs();
  }

  @Override
  public TaskResult run(Function<String, Path> local) {
    return run(local, share -> {});
  }

  @Override
  public TaskResult run(Function<String, Path> local, DoubleConsumer progress) {
    try {
      return attempt(local, progress);
    } catch (UncheckedIOException faultOfTheMachine) {
      throw faultOfTheMachine; // Spark tries the task again elsewhere.
    } catch (OutOfMemoryError e) {
      return failed(
          TaskResult.Fault.INTERNAL, "out of memory; give Java a larger heap or fewer cores");
    } catch (RuntimeException bug) {
      StringWriter stack = new StringWriter();
      bug.printStackTrace(new PrintWriter(stack));
      return failed(TaskResult.Fault.INTERNAL, "internal error: " + stack);
    }
  }

  private TaskResult attempt(Function<String, Path> local, DoubleConsumer progress) {
    Path folder;
    try {
      folder = source.open(local);
    } catch (BadInputException e) {
      return failed(TaskResult.Fault.VARIANT, String.valueOf(e.getMessage()));
    }
    String location =
        source instanceof TraceSource.Stored stored ? stored.subject().trace() : folder.toString();
    try {
      StoredTrace stored = StoredTrace.open(folder);
      return needsTraceForEachGpu(stored.manifest())
          ? oneGpuAtATime(local)
          : replay(stored, folder, location, progress);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (BadInputException e) {
      String reason = String.valueOf(e.getMessage()).replace(folder.toString(), location);
      return failed(
          TaskResult.Fault.INPUT, reason.contains(location) ? reason : location + ": " + reason);
    }
  }

  private boolean needsTraceForEachGpu(Manifest manifest) {
    return manifest.launches().stream().anyMatch(Launch::dependsOnResidency)
        && configurations.stream()
            .anyMatch(each -> !source.narrowedTo(each.architecture()).equals(source));
  }

  private TaskResult oneGpuAtATime(Function<String, Path> local) {
    return TaskResult.joined(
        configurations.stream()
            .map(
                each ->
                    new SweepTask(
                            source.narrowedTo(each.architecture()),
                            List.of(each),
                            caches,
                            threads,
                            effort)
                        .run(local))
            .toList());
  }

  private TaskResult replay(
      StoredTrace stored, Path folder, String location, DoubleConsumer progress)
      throws IOException {
    List<List<ResultRow>> runs = List.of();
    if (!configurations.isEmpty()) {
      Subject subject = Subject.of(stored.manifest(), location, stored.summary().digest());
      ReplayOptions options = new ReplayOptions(caches, threads, null, effort);
      runs =
          new ReplayCache(stored, folder, context())
                  .get(
                      configurations,
                      missing -> TraceReplays.run(stored, subject, missing, options, progress))
                  .stream()
                  .map(run -> run.stream().map(row -> row.with(subject)).toList())
                  .toList();
    }
    return TaskResult.of(
        runs, stored.manifest().sources(), ReplayCost.of(stored.summary(), effort));
  }

  /** All that shapes its rows apart from the trace and the hardware. */
  String context() {
    return TraceReplays.BUILD + caches + effort;
  }

  private TaskResult failed(TaskResult.Fault fault, String reason) {
    return TaskResult.failed(source.subject(), configurations, fault, reason);
  }
}
