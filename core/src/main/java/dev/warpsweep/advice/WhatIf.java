package dev.warpsweep.advice;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.model.CacheState;
import dev.warpsweep.model.LaunchResult;
import dev.warpsweep.model.Replay;
import dev.warpsweep.model.ReplayOptions;
import dev.warpsweep.results.Run;
import dev.warpsweep.trace.Trace;
import java.util.Optional;

/** A fix, in a form that the model can put a time on. */
sealed interface WhatIf {
  /** Empty if the changed launch cannot run. */
  Optional<Advice.Saving> saving(Run run, CacheState caches);

  /** {@code assumption} finishes the sentence "Saves so much ...". */
  record Replayed(String assumption, Trace trace, Architecture gpu) implements WhatIf {
    @Override
    public Optional<Advice.Saving> saving(Run run, CacheState caches) {
      long timeNs = 0;
      for (LaunchResult result : Replay.run(trace, gpu, new ReplayOptions(caches, 1, null))) {
        if (!(result instanceof LaunchResult.Ran ran)) {
          return Optional.empty();
        }
        timeNs += ran.timeNs();
      }
      return Optional.of(new Advice.Saving(run.timeNs(), run.timeNs() - timeNs, assumption));
    }
  }

  /** A saving that takes no replay. */
  record Known(Advice.Saving known) implements WhatIf {
    @Override
    public Optional<Advice.Saving> saving(Run run, CacheState caches) {
      return Optional.of(known);
    }
  }
}
