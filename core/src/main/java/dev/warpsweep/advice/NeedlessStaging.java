package dev.warpsweep.advice;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.model.Counter;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.Traffic;
import dev.warpsweep.results.Words;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Space;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Shared memory through which no thread hands anything to another. */
final class NeedlessStaging implements Advisor {
  @Override
  public String name() {
    return "needless_staging";
  }

  @Override
  public List<Sign> signs(ResultRow row, Architecture gpu) {
    long loads = row.get(Counter.SHARED_LOAD_REQUESTS);
    boolean noReuse =
        loads > 0
            && loads <= row.get(Counter.SHARED_STORE_REQUESTS)
            && row.get(Counter.SHARED_ATOMIC_REQUESTS) == 0
            // Asynchronous units and other blocks use shared memory unseen by these counts.
            && row.get(Counter.GMMA_INSTRUCTIONS)
                    + Traffic.TMA_SECTORS.of(row)
                    + Traffic.CLUSTER_SECTORS.of(row)
                == 0;
    return noReuse ? List.of(new Sign(null, 0.1)) : List.of();
  }

  @Override
  public boolean everyVariant() {
    return true;
  }

  /** A transpose reads each word once too, but another thread's. */
  @Override
  public Optional<Diagnosis> diagnose(Case suspect) {
    Map<Long, Integer> users = new HashMap<>();
    for (Case.Request request : suspect.typicalBlock()) {
      int rank = 0;
      for (int lanes = request.site().space() == Space.SHARED ? request.pattern().mask() : 0;
          lanes != 0;
          lanes &= lanes - 1) {
        int thread = request.warp() * LanePattern.LANES + Integer.numberOfTrailingZeros(lanes);
        long address = request.address(rank++);
        for (long at = address; at < address + request.site().widthBytes(); at++) {
          if (users.computeIfAbsent(at, unused -> thread) != thread) {
            return Optional.empty();
          }
        }
      }
    }
    if (users.isEmpty()) {
      return Optional.empty();
    }
    ResultRow row = suspect.row();
    return Optional.of(
        new Diagnosis(
            "Shared staging with no reuse",
            suspect.firstLine(Space.SHARED),
            Words.count((double) row.get(Counter.SHARED_STORE_REQUESTS))
                + " shared stores feed "
                + Words.count((double) row.get(Counter.SHARED_LOAD_REQUESTS))
                + " loads, and each thread reads only what it wrote itself.",
            "Keep those values in registers, and drop the barriers.",
            suspect.editing(
                "without the shared accesses and barriers",
                trace ->
                    trace
                        .without(site -> site.space() == Space.SHARED)
                        .withoutBarriers()
                        .taking(trace.registers(), 0))));
  }
}
