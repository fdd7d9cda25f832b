package dev.warpsweep.sweep.journal;

import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.Subject;
import dev.warpsweep.sweep.plan.Configuration;
import java.io.Serializable;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * What a task of a sweep found.
 *
 * @param runs for each of the task's configurations, a row for each launch
 * @param sources the text of the kernel's source files by name
 * @param cost the {@link dev.warpsweep.results.ReplayCost} of the trace
 * @param reason empty, or why there are no results
 */
public record TaskResult(
    List<List<ResultRow>> runs,
    Map<String, String> sources,
    double cost,
    Fault fault,
    String reason)
    implements Serializable {
  /** Why there are no results, from the mildest cause on. */
  public enum Fault {
    NONE,
    /** The variant does not compile or run, which is a finding of the sweep. */
    VARIANT,
    /** An input is damaged. */
    INPUT,
    /** A bug in warpsweep, or too little memory. */
    INTERNAL
  }

  public static TaskResult of(
      List<List<ResultRow>> runs, Map<String, String> sources, double cost) {
    return new TaskResult(runs, sources, cost, Fault.NONE, "");
  }

  /** The results of one variant on several configurations, with the gravest of their faults. */
  public static TaskResult joined(List<TaskResult> parts) {
    TaskResult gravest = Collections.max(parts, Comparator.comparing(TaskResult::fault));
    TaskResult costliest = Collections.max(parts, Comparator.comparingDouble(TaskResult::cost));
    return new TaskResult(
        parts.stream().flatMap(part -> part.runs.stream()).toList(),
        costliest.sources,
        costliest.cost,
        gravest.fault,
        gravest.reason);
  }

  public static TaskResult failed(
      Subject subject, List<Configuration> configurations, Fault fault, String reason) {
    String status = reason.lines().findFirst().orElse("");
    List<List<ResultRow>> runs =
        configurations.stream()
            .map(each -> List.of(ResultRow.failed(subject, each.hardware(), status)))
            .toList();
    return new TaskResult(runs, Map.of(), 0, fault, reason);
  }
}
