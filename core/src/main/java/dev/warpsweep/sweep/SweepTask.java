package dev.warpsweep.sweep;

import dev.warpsweep.BadInputException;
import dev.warpsweep.model.L2Sweep;
import dev.warpsweep.model.ReplayOptions;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.RowMaker;
import dev.warpsweep.results.Subject;
import dev.warpsweep.sweep.journal.TaskResult;
import dev.warpsweep.sweep.plan.Configuration;
import dev.warpsweep.sweep.workers.Task;
import dev.warpsweep.trace.Trace;
import dev.warpsweep.trace.store.StoredTrace;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** Gets one trace, and replays it on some configurations. With none, it only captures. */
public record SweepTask(
    TraceSource origin, List<Configuration> configurations, boolean warmCaches, int threads)
    implements Task<TaskResult> {

  @Override
  public List<String> inputs() {
    return origin.inputs();
  }

  @Override
  public TaskResult run(Function<String, Path> local) {
    try {
      return attempt(local);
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

  private TaskResult attempt(Function<String, Path> local) {
    Path folder;
    try {
      folder = origin.open(local);
    } catch (BadInputException e) {
      return failed(TaskResult.Fault.VARIANT, String.valueOf(e.getMessage()));
    }
    String location =
        origin instanceof TraceSource.Stored stored ? stored.subject().trace() : folder.toString();
    try {
      return replay(StoredTrace.open(folder), location);
    } catch (BadInputException e) {
      String reason = String.valueOf(e.getMessage()).replace(folder.toString(), location);
      return failed(
          TaskResult.Fault.INPUT, reason.contains(location) ? reason : location + ": " + reason);
    }
  }

  private TaskResult replay(StoredTrace stored, String location) {
    List<List<ResultRow>> runs =
        new ArrayList<>(Collections.nCopies(configurations.size(), List.of()));
    if (!configurations.isEmpty()) {
      Runtime jvm = Runtime.getRuntime();
      Trace trace = new DecodedTrace(stored, jvm.maxMemory() / 4 / jvm.availableProcessors());
      Subject subject = Subject.of(stored.manifest(), location, stored.summary().digest());
      RowMaker rows = new RowMaker(subject, trace);
      L2Sweep.run(
          trace,
          configurations.stream().map(Configuration::architecture).toList(),
          new ReplayOptions(warmCaches, threads, null),
          (results, index) ->
              runs.set(index, rows.rows(configurations.get(index).hardware(), results)));
    }
    return new TaskResult(
        runs,
        stored.manifest().sources(),
        TaskSplitter.cost(stored.summary()),
        TaskResult.Fault.NONE,
        "");
  }

  private TaskResult failed(TaskResult.Fault fault, String reason) {
    return TaskResult.failed(origin.subject(), configurations, fault, reason);
  }
}
