package dev.warpsweep.sweep.journal;

import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.Subject;
import dev.warpsweep.sweep.plan.Configuration;
import java.io.Serializable;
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
