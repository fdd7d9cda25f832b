package dev.warpsweep.sweep;

import dev.warpsweep.Build;
import dev.warpsweep.model.L2Sweep;
import dev.warpsweep.model.ReplayOptions;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.RowMaker;
import dev.warpsweep.results.Subject;
import dev.warpsweep.sweep.plan.Configuration;
import dev.warpsweep.trace.Trace;
import dev.warpsweep.trace.store.StoredTrace;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleConsumer;

/** Replays one trace on several configurations, and makes their rows. */
final class TraceReplays {
  /** Changes with any code that can shape a row. */
  static final String BUILD = Build.fingerprint(TraceReplays.class);

  private TraceReplays() {}

  static List<List<ResultRow>> run(
      StoredTrace stored,
      Subject subject,
      List<Configuration> configurations,
      ReplayOptions options,
      DoubleConsumer progress) {
    Runtime jvm = Runtime.getRuntime();
    Trace trace = new DecodedTrace(stored, jvm.maxMemory() / 4 / jvm.availableProcessors());
    RowMaker rows = new RowMaker(subject, trace);
    Map<Integer, List<ResultRow>> runs = new TreeMap<>();
    L2Sweep.run(
        trace,
        configurations.stream().map(Configuration::architecture).toList(),
        options,
        (results, index) ->
            runs.put(index, rows.rows(configurations.get(index).hardware(), results)),
        share -> progress.accept((runs.size() + share) / configurations.size()));
    return List.copyOf(runs.values());
  }
}
