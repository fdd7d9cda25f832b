package dev.warpsweep.sweep;

import dev.warpsweep.Build;
import dev.warpsweep.Digests;
import dev.warpsweep.capture.Backends;
import dev.warpsweep.capture.Caches;
import dev.warpsweep.capture.Compiled;
import dev.warpsweep.capture.Sampling;
import dev.warpsweep.compile.Toolchain;
import dev.warpsweep.results.Subject;
import dev.warpsweep.sweep.workers.Workers;
import dev.warpsweep.trace.store.TraceSummary;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Carries out a {@link Plan}: compiles on the driver, then captures and replays on the workers. */
public final class Sweep {
  /** How to capture. {@code exact} turns sampling off. */
  public record Options(Backends backend, boolean exact) {
    Sampling sampling(List<Configuration> configurations) {
      return exact
          ? Sampling.EXACT
          : Sampling.of(configurations.stream().map(Configuration::architecture).toList());
    }
  }

  private final Plan plan;
  private final Options options;
  private final Workers workers;
  private final Journal journal;
  private final Progress progress;
  private final Harvest harvest;
  private final String build =
      Build.fingerprint("arch", "cache", "model", "io", "results", "sweep", "trace");
  private final IdentityHashMap<Configuration, String> digests = new IdentityHashMap<>();

  private Sweep(Plan plan, Options options, Workers workers, Journal journal, Progress progress) {
    this.plan = plan;
    this.options = options;
    this.workers = workers;
    this.journal = journal;
    this.progress = progress;
    harvest = new Harvest(plan.configurations(), plan.warmCaches());
  }

  public static Harvest run(
      Plan plan, Options options, Workers workers, OutputFolder out, Progress progress)
      throws IOException {
    Sweep sweep = new Sweep(plan, options, workers, out.journal(), progress);
    List<Schedule.Job> jobs =
        sweep.unfinished(
            Stream.concat(sweep.stored().stream(), sweep.compiled().stream()).toList());
    // Where the next task might not find the trace, each captures what it replays.
    sweep.replay(workers.shareDisk() ? sweep.captured(jobs) : jobs);
    return sweep.harvest;
  }

  private List<Schedule.Job> stored() {
    plan.damaged()
        .forEach(
            (location, reason) -> {
              Subject subject = Subject.untraced(location, "", location, List.of(), Map.of());
              int order = -1 - List.copyOf(plan.damaged().keySet()).indexOf(location);
              harvest.add(
                  order,
                  Outcome.failed(
                      subject, plan.configurations().all(), Outcome.Fault.INPUT, reason));
            });
    List<Schedule.Job> jobs = new ArrayList<>();
    for (Plan.Use<Inputs.Found> use : plan.traces()) {
      TraceSummary trace = use.subject().summary();
      Subject subject = Subject.of(trace.manifest(), use.subject().location(), trace.digest());
      jobs.add(
          new Schedule.Job(
              use.order(), new Origin.Stored(subject), Schedule.cost(trace), use.configurations()));
    }
    return jobs;
  }

  private List<Schedule.Job> compiled() {
    List<Schedule.Job> jobs = new ArrayList<>();
    if (plan.compilations().isEmpty()) {
      return jobs;
    }
    Toolchain toolchain = new Toolchain(Caches.home());
    List<Compiled> all = new ArrayList<>();
    progress.begin("Compiling", plan.compilations().size(), plan.compilations().size());
    plan.compilations().stream()
        .collect(
            Collectors.groupingBy(use -> use.subject().target(), TreeMap::new, Collectors.toList()))
        .forEach(
            (target, uses) -> {
              List<Compiled> some =
                  Compiled.each(
                      uses.stream().map(use -> use.subject().variant()).toList(),
                      target,
                      toolchain);
              for (int index = 0; index < uses.size(); index++) {
                job(uses.get(index), some.get(index)).ifPresent(jobs::add);
              }
              all.addAll(some);
              progress.advance(uses.size(), uses.size());
            });
    Compiled.requireUsable(all);
    IdleParameters.among(all).forEach(progress::say);
    return jobs;
  }

  private Optional<Schedule.Job> job(Plan.Use<Plan.Compilation> use, Compiled compiled) {
    if (compiled instanceof Compiled.Refused refused) {
      harvest.add(
          use.order(),
          Outcome.failed(
              Origin.untraced(refused.variant()),
              use.configurations(),
              Outcome.Fault.VARIANT,
              refused.reason()));
      return Optional.empty();
    }
    Sampling sampling = options.sampling(use.configurations());
    Origin origin = new Origin.Captured((Compiled.Ready) compiled, options.backend(), sampling);
    return Optional.of(
        new Schedule.Job(
            use.order(), origin, Schedule.guessedCost(compiled.variant()), use.configurations()));
  }

  /** Takes from the journal what an earlier sweep finished, and returns the rest. */
  private List<Schedule.Job> unfinished(List<Schedule.Job> jobs) throws IOException {
    Map<String, Journal.Page> pages = new HashMap<>();
    journal.read().forEach(page -> page.keys().forEach(key -> pages.put(key, page)));
    if (pages.isEmpty()) {
      return jobs;
    }
    List<Schedule.Job> rest = new ArrayList<>();
    long resumed = 0;
    for (Schedule.Job job : jobs) {
      List<Configuration> missing = new ArrayList<>();
      Iterator<Configuration> configurations = job.configurations().iterator();
      for (String key : keys(job)) {
        Configuration configuration = configurations.next();
        Journal.Page page = pages.get(key);
        if (page == null) {
          missing.add(configuration);
        } else {
          harvest.add(
              job.order(), page.outcome().runs().get(page.keys().indexOf(key)), page.outcome());
          resumed++;
        }
      }
      if (!missing.isEmpty()) {
        rest.add(new Schedule.Job(job.order(), job.origin(), job.cost(), missing));
      }
    }
    progress.say("Resuming: " + resumed + " replays of an unfinished sweep still hold");
    return rest;
  }

  /** Captures first, so that each variant is captured once and the replays know their cost. */
  private List<Schedule.Job> captured(List<Schedule.Job> jobs) {
    List<Schedule.Job> ready =
        new ArrayList<>(
            jobs.stream().filter(job -> job.origin() instanceof Origin.Stored).toList());
    List<Schedule.Job> wanted =
        jobs.stream()
            .filter(job -> job.origin() instanceof Origin.Captured)
            .sorted(Comparator.comparingLong(Schedule.Job::cost).reversed())
            .toList();
    progress.begin("Capturing", wanted.size(), wanted.size());
    workers.run(
        wanted.stream().map(job -> new SweepTask(job.origin(), List.of(), false, 1)).toList(),
        (outcome, index) -> {
          Schedule.Job job = wanted.get(index);
          if (outcome.fault() == Outcome.Fault.NONE) {
            ready.add(
                new Schedule.Job(job.order(), job.origin(), outcome.cost(), job.configurations()));
          } else {
            harvest.add(
                job.order(),
                Outcome.failed(
                    job.origin().subject(),
                    job.configurations(),
                    outcome.fault(),
                    outcome.reason()));
          }
          progress.advance(1, 1);
        });
    return ready;
  }

  private void replay(List<Schedule.Job> jobs) {
    List<Schedule.Job> pieces = Schedule.cut(jobs, workers.cores());
    double total = pieces.stream().mapToDouble(Schedule.Job::totalCost).sum();
    progress.begin(
        "Replaying",
        pieces.stream().mapToLong(piece -> piece.configurations().size()).sum(),
        total);
    workers.run(
        pieces.stream()
            .map(
                piece ->
                    new SweepTask(
                        piece.origin(),
                        piece.configurations(),
                        plan.warmCaches(),
                        Schedule.threads(piece, total, workers)))
            .toList(),
        (outcome, index) -> {
          Schedule.Job piece = pieces.get(index);
          harvest.add(piece.order(), outcome);
          if (outcome.fault() == Outcome.Fault.NONE) {
            journal.add(new Journal.Page(keys(piece), outcome));
          }
          progress.advance(piece.configurations().size(), piece.totalCost());
        });
  }

  private List<String> keys(Schedule.Job job) {
    String trace = String.join("\n", build, String.valueOf(plan.warmCaches()), job.origin().key());
    return job.configurations().stream()
        .map(
            each ->
                Digests.of(
                    trace
                        + digests.computeIfAbsent(
                            each, unused -> Digests.of(each.hardware().toString()))))
        .toList();
  }
}
