package dev.warpsweep.advice;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.model.CacheState;
import dev.warpsweep.model.LaunchResult;
import dev.warpsweep.model.Replay;
import dev.warpsweep.model.ReplayOptions;
import dev.warpsweep.results.Run;
import dev.warpsweep.trace.Trace;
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
      List<LaunchResult.Ran> changed = quickly(trace, gpu, caches);
      if (changed.isEmpty()) {
        return Optional.empty();
      }
      // The run's own time may come from more effort, and estimates err alike only at the same.
      boolean isExact =
          run.errorPct() == 0 && changed.stream().allMatch(each -> each.samplingErrorPct() == 0);
      double share =
          (double) timeNs(changed) / (double) (isExact ? run.timeNs() : quickNs.getAsLong());
      return Optional.of(
          new Advice.Saving(
              run.timeNs(), Math.round((double) run.timeNs() * (1 - share)), assumption));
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
