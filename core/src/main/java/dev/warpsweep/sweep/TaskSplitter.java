package dev.warpsweep.sweep;

import dev.warpsweep.model.ReplayOptions;
import dev.warpsweep.results.ReplayCost;
import dev.warpsweep.sweep.plan.Configuration;
import dev.warpsweep.sweep.workers.Workers;
import dev.warpsweep.workload.Variant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Cuts the replays of a sweep into tasks. */
final class TaskSplitter {

  /** Smaller tasks would be lost in Spark's few milliseconds for each. */
  private static final long LEAST_TASK_COST = 500_000;

  /** About a quarter of a minute: what a killed sweep loses on each core. */
  private static final long MOST_TASK_COST = 100_000_000;

  private static final int TASKS_PER_CORE = 3;

  /** The replays of one trace that are still to do, each of this {@link ReplayCost}. */
  record Job(int order, TraceSource source, double cost, List<Configuration> configurations) {
    Job on(List<Configuration> others) {
      return new Job(order, source, cost, List.copyOf(others));
    }

    double totalCost() {
      return cost * configurations.size();
    }
  }

  private TaskSplitter() {}

  /** Before capture, only the number of warps is known. */
  static double guessedCost(Variant variant) {
    double warps =
        variant.launches().stream()
            .mapToDouble(call -> (double) call.grid().count() * call.warpsPerBlock())
            .sum();
    return ReplayCost.of(
        variant.launches().size(), Math.min(16 * warps, MOST_TASK_COST), 0, ReplayOptions.EXACT);
  }

  /**
   * Largest first. A trace's configurations stay together, and so share its decoding, unless that
   * would leave cores idle at the end.
   *
   * @param total the cost of the whole sweep, of which these jobs are a part
   */
  static List<Job> cut(List<Job> jobs, double total, int cores) {
    double most =
        Math.min(MOST_TASK_COST, Math.max(LEAST_TASK_COST, total / cores / TASKS_PER_CORE));
    List<Job> pieces = new ArrayList<>();
    for (Job job : jobs) {
      long size = job.configurations().size();
      long count = Math.min(size, (long) Math.ceil(job.totalCost() / most));
      for (long piece = 0; piece < count; piece++) {
        List<Configuration> part =
            job.configurations()
                .subList((int) (size * piece / count), (int) (size * (piece + 1) / count));
        pieces.add(job.on(part));
      }
    }
    pieces.sort(Comparator.comparingDouble(Job::totalCost).reversed());
    return pieces;
  }

  /** A task that is more than one core's share of all the work gets the cores that would idle. */
  static int threads(Job piece, double totalCost, Workers workers) {
    return (int)
        Math.max(
            1,
            Math.min(workers.coresPerJvm(), workers.cores() * piece.totalCost() / totalCost + 0.8));
  }
}
