package dev.warpsweep.sweep;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Parallel;
import dev.warpsweep.capture.Compiled;
import dev.warpsweep.compile.Toolchain;
import dev.warpsweep.io.files.Caches;
import dev.warpsweep.results.ReplayCost;
import dev.warpsweep.sweep.plan.Inputs;
import dev.warpsweep.sweep.plan.SweepPlan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What {@code --dry-run} prints. The rates are round figures for one core of a laptop. */
public final class DryRun {
  private static final double REPLAY_COST_PER_S = 5e6;
  private static final double CAPTURED_INSTRUCTIONS_PER_S = 40e6;
  private static final double COMPILE_S = 1;

  /** The variants that get a trial run, though each workload gets one. Each takes a compilation. */
  private static final int TRIAL_RUNS = 6;

  /** Work to be done, in the warp instructions to capture and the {@link ReplayCost} to replay. */
  private record Work(double traces, double captured, double requests, double cost) {
    static final Work NONE = new Work(0, 0, 0, 0);

    Work plus(Work other) {
      return new Work(
          traces + other.traces,
          captured + other.captured,
          requests + other.requests,
          cost + other.cost);
    }

    Work times(double factor) {
      return new Work(factor * traces, factor * captured, factor * requests, factor * cost);
    }
  }

  private DryRun() {}

  public static List<String> of(SweepPlan plan, Sweep.Options options) {
    List<String> lines = new ArrayList<>();
    lines.add(
        String.format(
            Locale.ROOT,
            "%,d rows on %,d configurations",
            plan.rows(),
            plan.configurations().all().size()));
    Work stored =
        plan.traces().stream().map(use -> stored(use, options)).reduce(Work.NONE, Work::plus);
    if (stored.traces > 0) {
      lines.add(
          String.format(
              Locale.ROOT,
              "%,.0f traces, %,.0f warp requests to replay: about %s on one core",
              stored.traces,
              stored.requests,
              Progress.duration(stored.cost / REPLAY_COST_PER_S)));
    }
    if (!plan.compilations().isEmpty()) {
      lines.addAll(ofWorkloads(plan, options));
    }
    lines.addAll(plan.damaged().values());
    return lines;
  }

  private static Work stored(SweepPlan.Use<Inputs.Found> use, Sweep.Options options) {
    int replays = use.configurations().size();
    return new Work(
        1,
        0,
        (double) use.subject().summary().requests() * replays,
        ReplayCost.of(use.subject().summary(), options.effort()) * replays);
  }

  private static List<String> ofWorkloads(SweepPlan plan, Sweep.Options options) {
    Collection<List<SweepPlan.Use<SweepPlan.Compilation>>> workloads =
        plan.compilations().stream()
            .collect(
                Collectors.groupingBy(
                    use -> use.subject().variant().workload(),
                    LinkedHashMap::new,
                    Collectors.toList()))
            .values();
    List<String> lines = new ArrayList<>();
    Work work = Work.NONE;
    for (List<SweepPlan.Use<SweepPlan.Compilation>> uses : workloads) {
      try {
        work = work.plus(guess(uses, Math.max(1, TRIAL_RUNS / workloads.size()), options));
      } catch (BadInputException e) {
        lines.add(
            String.format(
                Locale.ROOT,
                "%,d traces of %s to capture, at a cost that cannot be told: %s",
                uses.size(),
                uses.get(0).subject().variant().workload(),
                e.getMessage()));
      }
    }
    if (work.traces > 0) {
      lines.add(
          0,
          String.format(
              Locale.ROOT,
              "%,.0f traces to capture unless cached, and some %,.0f million warp requests to replay: about %s to compile, %s to capture and %s to replay on one core",
              work.traces,
              Math.ceil(work.requests / 1e6),
              Progress.duration(work.traces * COMPILE_S),
              Progress.duration(work.captured / CAPTURED_INSTRUCTIONS_PER_S),
              Progress.duration(work.cost / REPLAY_COST_PER_S)));
    }
    return lines;
  }

  /** The work of one workload, from up to {@code most} of its variants, evenly spread. */
  private static Work guess(
      List<SweepPlan.Use<SweepPlan.Compilation>> uses, int most, Sweep.Options options) {
    int count = Math.min(most, uses.size());
    Toolchain toolchain = new Toolchain(Caches.home());
    List<Tried> tried =
        Parallel.map(
            IntStream.range(0, count)
                .mapToObj(i -> uses.get((int) ((2L * i + 1) * uses.size() / (2L * count))))
                .toList(),
            use -> tryOut(use, toolchain, options));
    Work sum = tried.stream().map(Tried::work).reduce(Work.NONE, Work::plus);
    if (sum.traces == 0) {
      throw new BadInputException(tried.get(0).failure);
    }
    // Targets differ in how many GPUs they serve, so the replays are counted, not sampled.
    Work mean = sum.times(1 / sum.traces);
    double replays = uses.stream().mapToDouble(use -> use.configurations().size()).sum();
    return new Work(
        uses.size(), uses.size() * mean.captured, replays * mean.requests, replays * mean.cost);
  }

  /** The work of one capture and one replay, or none and the reason. */
  private record Tried(Work work, String failure) {}

  private static Tried tryOut(
      SweepPlan.Use<SweepPlan.Compilation> use, Toolchain toolchain, Sweep.Options options) {
    SweepPlan.Compilation subject = use.subject();
    try {
      Compiled compiled =
          Compiled.each(List.of(subject.variant()), subject.target(), toolchain).get(0);
      if (compiled instanceof Compiled.Refused refused) {
        throw new BadInputException(refused.reason());
      }
      TrialRun seen =
          TrialRun.of((Compiled.Ready) compiled, options.sampling(use.configurations()));
      double cost =
          ReplayCost.of(
              subject.variant().launches().size(),
              seen.requests(),
              seen.warpInstructions(),
              options.effort());
      return new Tried(new Work(1, seen.executedInstructions(), seen.requests(), cost), "");
    } catch (BadInputException e) {
      return new Tried(Work.NONE, subject.variant().name() + ": " + e.getMessage());
    }
  }
}
