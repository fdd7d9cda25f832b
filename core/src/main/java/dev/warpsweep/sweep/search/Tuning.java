package dev.warpsweep.sweep.search;

import dev.warpsweep.BadInputException;
import dev.warpsweep.TextTable;
import dev.warpsweep.results.Ranking;
import dev.warpsweep.results.Subject;
import dev.warpsweep.results.Words;
import dev.warpsweep.sweep.Progress;
import dev.warpsweep.sweep.RowCollector;
import dev.warpsweep.sweep.Sweep;
import dev.warpsweep.sweep.plan.Configuration;
import dev.warpsweep.sweep.plan.SweepPlan;
import dev.warpsweep.sweep.plan.SweepScope;
import dev.warpsweep.workload.Axes;
import dev.warpsweep.workload.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Sweeps the variants that a {@link Search} of each space asks for, a round at a time. Started
 * again, it asks for the same ones, and the sweep's journal and caches answer at once.
 */
public final class Tuning {
  private static final int LEADERS_SHOWN = 3;

  /** The search of one space, and the names of the variants that it has tried. */
  private record Job(
      VariantSpace space, Search search, int firstOrder, Map<Integer, String> names) {}

  private final SweepScope scope;
  private final int tries;
  private final SweepPlan stored;
  private final List<Job> jobs = new ArrayList<>();

  /** Compiles and expands nothing. {@code tries} is for each problem of each workload. */
  public Tuning(SweepScope scope, int tries, long seed) {
    this.scope = scope;
    this.tries = tries;
    stored = SweepPlan.ofTraces(scope);
    int order = stored.nextOrder();
    for (Workload workload : scope.workloads()) {
      for (VariantSpace space : VariantSpace.of(workload, scope, seed)) {
        jobs.add(new Job(space, space.search(seed), order, new HashMap<>()));
      }
      order = Math.addExact(order, (int) Axes.size(workload.axes()));
    }
    if (jobs.isEmpty() && stored.rows() == 0) {
      throw SweepPlan.nothingKept();
    } else if (planned() * scope.configurations().all().size() > SweepPlan.MAX_ROWS) {
      throw new BadInputException(
          "more than the limit of "
              + SweepPlan.MAX_ROWS
              + " rows; give fewer --tries or configurations");
    }
  }

  /** Gives the rows to the collector that {@code sweep} fills, with a note on each space. */
  public void run(Sweep sweep, RowCollector collector, Progress progress) {
    // Stored traces cost no compiling, so all of them are replayed.
    sweep.run(stored);
    List<String> labels = scope.configurations().all().stream().map(Configuration::label).toList();
    String best = "";
    for (int tried = 0; ; tried = jobs.stream().mapToInt(job -> job.names.size()).sum()) {
      List<Ranking> rankings = Ranking.of(labels, collector.runs());
      String count = "Tried " + Words.count(tried) + " of " + Words.count((double) planned());
      String now = bestSoFar(rankings);
      progress.headline(count);
      if (!now.equals(best)) {
        progress.say(count + ". Best so far: " + TextTable.plain(now));
        best = now;
      }
      SweepPlan round = nextRound(rankings, labels);
      if (round.rows() == 0) {
        break;
      }
      sweep.run(round);
    }
    jobs.forEach(job -> collector.note(job.space.coverage(job.names.size())));
  }

  private long planned() {
    return jobs.stream().mapToLong(job -> Math.min(tries, job.space.candidates())).sum();
  }

  private SweepPlan nextRound(List<Ranking> rankings, List<String> labels) {
    // A variant that fails, or does less than the whole job, has no time here.
    Map<List<String>, Double> timesNs = new HashMap<>();
    for (Ranking ranking : rankings) {
      for (Ranking.Place place : ranking.places()) {
        Subject subject = place.run().subject();
        if (place.flag().isEmpty()) {
          timesNs.put(
              List.of(ranking.hardwareLabel(), subject.workload(), subject.variant()),
              (double) Math.max(1, place.timeNs()));
        }
      }
    }
    SweepPlan round = SweepPlan.empty(scope);
    for (Job job : jobs) {
      Search.Times times =
          (gpu, variant) ->
              timesNs.getOrDefault(
                  List.of(
                      labels.get(gpu), job.space.workload(), job.names.getOrDefault(variant, "")),
                  Double.POSITIVE_INFINITY);
      for (int variant : job.search.next(tries, times)) {
        job.names.put(variant, job.space.addTo(round, job.firstOrder, variant));
      }
    }
    return round;
  }

  /** The leader of the first few rankings. Empty while nothing has run. */
  private static String bestSoFar(List<Ranking> rankings) {
    List<Ranking> led = rankings.stream().filter(one -> !one.winners().isEmpty()).toList();
    boolean severalJobs = led.stream().map(Ranking::job).distinct().count() > 1;
    return led.stream()
            .limit(LEADERS_SHOWN)
            .map(
                one ->
                    (severalJobs ? one.job() + " " : "")
                        + one.winners().get(0).name()
                        + " on "
                        + one.hardwareLabel()
                        + ", "
                        + Words.time((double) one.winners().get(0).timeNs()))
            .collect(Collectors.joining(" | "))
        + (led.size() > LEADERS_SHOWN ? " | and " + (led.size() - LEADERS_SHOWN) + " more" : "");
  }
}
