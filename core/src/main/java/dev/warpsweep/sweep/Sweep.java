package dev.warpsweep.sweep;

import dev.warpsweep.Build;
import dev.warpsweep.Digests;
import dev.warpsweep.capture.Backends;
import dev.warpsweep.capture.Compiled;
import dev.warpsweep.capture.Sampling;
import dev.warpsweep.compile.Toolchain;
import dev.warpsweep.io.files.Caches;
import dev.warpsweep.io.files.OutputFolder;
import dev.warpsweep.results.Subject;
import dev.warpsweep.sweep.journal.Journal;
import dev.warpsweep.sweep.journal.TaskResult;
import dev.warpsweep.sweep.plan.Configuration;
import dev.warpsweep.sweep.plan.Inputs;
import dev.warpsweep.sweep.plan.SweepPlan;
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

/**
 * Carries out a {@link SweepPlan}: compiles on the driver, then captures and replays on the
 * workers.
 */
public final class Sweep {
  /** How to capture. {@code exact} turns sampling off. */
  public record Options(Backends backend, boolean exact) {
    Sampling sampling(List<Configuration> configurations) {
      return exact
          ? Sampling.EXACT
          : Sampling.of(configurations.stream().map(Configuration::architecture).toList());
    }
  }

  private final SweepPlan plan;
  private final Options options;
  private final Workers workers;
  private final Journal journal;
  private final Progress progress;
  private final RowCollector collector;
  private final String build =
      Build.fingerprint("arch", "cache", "model", "io", "isa", "results", "sweep", "trace");
  private final IdentityHashMap<Configuration, String> digests = new IdentityHashMap<>();

  private Sweep(
      SweepPlan plan, Options options, Workers workers, Journal journal, Progress progress) {
    this.plan = plan;
    this.options = options;
    this.workers = workers;
    this.journal = journal;
    this.progress = progress;
    collector = new RowCollector(plan.configurations(), plan.warmCaches());
  }

  public static RowCollector run(
      SweepPlan plan, Options options, Workers workers, OutputFolder out, Progress progress)
      throws IOException {
    Sweep sweep =
        new Sweep(plan, options, workers, new Journal(out.store(), out.journalFolder()), progress);
    List<TaskSplitter.Job> jobs =
        sweep.unfinished(
            Stream.concat(sweep.stored().stream(), sweep.compiled().stream()).toList());
    // Where the next task might not find the trace, each captures what it replays.
    sweep.replay(workers.shareDisk() ? sweep.captured(jobs) : jobs);
    return sweep.collector;
  }

  private List<TaskSplitter.Job> stored() {
    plan.damaged()
        .forEach(
            (location, reason) -> {
              Subject subject = Subject.untraced(location, "", location, List.of(), Map.of());
              int order = -1 - List.copyOf(plan.damaged().keySet()).indexOf(location);
              collector.add(
                  order,
                  TaskResult.failed(
                      subject, plan.configurations().all(), TaskResult.Fault.INPUT, reason));
            });
    List<TaskSplitter.Job> jobs = new ArrayList<>();
    for (SweepPlan.Use<Inputs.Found> use : plan.traces()) {
      TraceSummary trace = use.subject().summary();
      Subject subject = Subject.of(trace.manifest(), use.subject().location(), trace.digest());
      jobs.add(
          new TaskSplitter.Job(
              use.order(),
              new TraceSource.Stored(subject),
              TaskSplitter.cost(trace),
              use.configurations()));
    }
    return jobs;
  }

  private List<TaskSplitter.Job> compiled() {
    List<TaskSplitter.Job> jobs = new ArrayList<>();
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

  private Optional<TaskSplitter.Job> job(
      SweepPlan.Use<SweepPlan.Compilation> use, Compiled compiled) {
    if (compiled instanceof Compiled.Refused refused) {
      collector.add(
          use.order(),
          TaskResult.failed(
              TraceSource.untraced(refused.variant()),
              use.configurations(),
              TaskResult.Fault.VARIANT,
              refused.reason()));
      return Optional.empty();
    }
    Sampling sampling = options.sampling(use.configurations());
    TraceSource origin =
        new TraceSource.Captured((Compiled.Ready) compiled, options.backend(), sampling);
    return Optional.of(
        new TaskSplitter.Job(
            use.order(),
            origin,
            TaskSplitter.guessedCost(compiled.variant()),
            use.configurations()));
  }

  /** Takes from the journal what an earlier sweep finished, and returns the rest. */
  private List<TaskSplitter.Job> unfinished(List<TaskSplitter.Job> jobs) throws IOException {
    Map<String, Journal.Entry> pages = new HashMap<>();
    journal.read().forEach(page -> page.keys().forEach(key -> pages.put(key, page)));
    if (pages.isEmpty()) {
      return jobs;
    }
    List<TaskSplitter.Job> rest = new ArrayList<>();
    long resumed = 0;
    for (TaskSplitter.Job job : jobs) {
      List<Configuration> missing = new ArrayList<>();
      Iterator<Configuration> configurations = job.configurations().iterator();
      for (String key : keys(job)) {
        Configuration configuration = configurations.next();
        Journal.Entry page = pages.get(key);
        if (page == null) {
          missing.add(configuration);
        } else {
          collector.add(
              job.order(), page.outcome().runs().get(page.keys().indexOf(key)), page.outcome());
          resumed++;
        }
      }
      if (!missing.isEmpty()) {
        rest.add(new TaskSplitter.Job(job.order(), job.origin(), job.cost(), missing));
      }
    }
    progress.say("Resuming: " + resumed + " replays of an unfinished sweep still hold");
    return rest;
  }

  /** Captures first, so that each variant is captured once and the replays know their cost. */
  private List<TaskSplitter.Job> captured(List<TaskSplitter.Job> jobs) {
    List<TaskSplitter.Job> ready =
        new ArrayList<>(
            jobs.stream().filter(job -> job.origin() instanceof TraceSource.Stored).toList());
    List<TaskSplitter.Job> wanted =
        jobs.stream()
            .filter(job -> job.origin() instanceof TraceSource.Captured)
            .sorted(Comparator.comparingLong(TaskSplitter.Job::cost).reversed())
            .toList();
    progress.begin("Capturing", wanted.size(), wanted.size());
    workers.run(
        wanted.stream().map(job -> new SweepTask(job.origin(), List.of(), false, 1)).toList(),
        (outcome, index) -> {
          TaskSplitter.Job job = wanted.get(index);
          if (outcome.fault() == TaskResult.Fault.NONE) {
            ready.add(
                new TaskSplitter.Job(
                    job.order(), job.origin(), outcome.cost(), job.configurations()));
          } else {
            collector.add(
                job.order(),
                TaskResult.failed(
                    job.origin().subject(),
                    job.configurations(),
                    outcome.fault(),
                    outcome.reason()));
          }
          progress.advance(1, 1);
        });
    return ready;
  }

  private void replay(List<TaskSplitter.Job> jobs) {
    List<TaskSplitter.Job> pieces = TaskSplitter.cut(jobs, workers.cores());
    double total = pieces.stream().mapToDouble(TaskSplitter.Job::totalCost).sum();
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
                        TaskSplitter.threads(piece, total, workers)))
            .toList(),
        (outcome, index) -> {
          TaskSplitter.Job piece = pieces.get(index);
          collector.add(piece.order(), outcome);
          if (outcome.fault() == TaskResult.Fault.NONE) {
            journal.add(new Journal.Entry(keys(piece), outcome));
          }
          progress.advance(piece.configurations().size(), piece.totalCost());
        });
  }

  private List<String> keys(TaskSplitter.Job job) {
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
