package dev.warpsweep.advice;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.model.CacheState;
import dev.warpsweep.model.LaunchResult;
import dev.warpsweep.model.Replay;
import dev.warpsweep.model.ReplayOptions;
import dev.warpsweep.results.ReplayCost;
import dev.warpsweep.results.Run;
import dev.warpsweep.trace.Trace;
import dev.warpsweep.trace.edit.EditedTrace;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;

/** A fix, in a form that the model can put a time on. */
sealed interface WhatIf {
  /**
   * Empty if the changed launch cannot run.
   *
   * @param quickNs gives the time of the run as it is, by a {@link #quickly quick} replay
   */
  Optional<Advice.Saving> saving(Run run, CacheState caches, LongSupplier quickNs);

  /** The launches of a replay with a sweep's first effort; none if one cannot run. */
  static List<LaunchResult.Ran> quickly(Trace trace, Architecture gpu, CacheState caches) {
    List<LaunchResult> all =
        Replay.run(trace, gpu, new ReplayOptions(caches, 1, null, ReplayOptions.QUICK));
    return all.stream().allMatch(LaunchResult.Ran.class::isInstance)
        ? all.stream().map(LaunchResult.Ran.class::cast).toList()
        : List.of();
  }

  static long timeNs(List<LaunchResult.Ran> launches) {
    return launches.stream().mapToLong(LaunchResult.Ran::timeNs).sum();
  }

  /** {@code assumption} finishes the sentence "Saves so much ...". */
  record Replayed(String assumption, Trace trace, Architecture gpu) implements WhatIf {
    @Override
    public Optional<Advice.Saving> saving(Run run, CacheState caches, LongSupplier quickNs) {
      List<LaunchResult.Ran> changed =
          quickly(trace instanceof EditedTrace edited ? edited.held() : trace, gpu, caches);
      if (changed.isEmpty()) {
        return Optional.empty();
      }
      // The run's own time may come from more effort, and estimates err alike only at the same.
      boolean isExact =
          run.errorPct() == 0 && changed.stream().allMatch(each -> each.samplingErrorPct() == 0);
      double share =
          (double) timeNs(changed)
              / (double) (isExact ? run.timeNs() : unchangedNs(run, caches, quickNs));
      return Optional.of(
          new Advice.Saving(
              run.timeNs(), Math.round((double) run.timeNs() * (1 - share)), assumption));
    }

    /** Of editing the trace and of both replays, as a {@link ReplayCost}. */
    double cost(Run run) {
      double editing = trace instanceof EditedTrace edited ? edited.unfoldedRequests() : 0;
      return editing + 2 * ReplayCost.of(run, ReplayOptions.QUICK);
    }

    /** An edit of a sample is held against that sample. */
    private long unchangedNs(Run run, CacheState caches, LongSupplier quickNs) {
      return trace instanceof EditedTrace edited
              && !run.sampled()
              && !edited.manifest().launches().get(edited.launch()).sample().isEmpty()
          ? timeNs(quickly(edited.trace(), gpu, caches))
          : quickNs.getAsLong();
    }
  }

  /** A saving that takes no replay. */
  record Known(Advice.Saving known) implements WhatIf {
    @Override
    public Optional<Advice.Saving> saving(Run run, CacheState caches, LongSupplier quickNs) {
      return Optional.of(known);
    }
  }
}
