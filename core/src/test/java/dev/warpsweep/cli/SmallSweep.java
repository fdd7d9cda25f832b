package dev.warpsweep.cli;

import dev.warpsweep.trace.Manifest;
import dev.warpsweep.trace.MemoryTrace;
import dev.warpsweep.trace.store.SampleTraces;
import dev.warpsweep.trace.store.TraceWriter;
import java.nio.file.Path;
import java.util.Map;

/** Sweeps of a copy kernel that loops as often as its parameter says. */
final class SmallSweep {
  static final int BLOCKS = 8;

  private SmallSweep() {}

  static void trace(Path traces, String workload, int param, int trips) {
    MemoryTrace copy = SampleTraces.copy(BLOCKS, trips, null);
    Manifest manifest = SampleTraces.manifest(workload, Map.of("TRIPS", "" + param), BLOCKS);
    TraceWriter.write(
        new MemoryTrace(manifest, copy.codes(), copy.launchChunks()), traces.resolve("" + param));
  }

  /** Two variants, on h100 and t4. Returns the folder of results. */
  static Path in(Path folder) {
    trace(folder.resolve("traces"), "copy", 2, 2);
    trace(folder.resolve("traces"), "copy", 4, 4);
    Invocation.succeeding(
        "sweep", folder.resolve("traces"), "--arch", "h100,t4", "--out", folder.resolve("results"));
    return folder.resolve("results");
  }
}
