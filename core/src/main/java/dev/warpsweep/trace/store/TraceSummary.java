package dev.warpsweep.trace.store;

import dev.warpsweep.io.json.SealedJson;
import dev.warpsweep.trace.Manifest;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;

/**
 * What a stored trace is of and how large it is, known from its manifest alone.
 *
 * @param bytes the size of its tables
 * @param digest changes with anything in the trace, and not with where it lies
 */
public record TraceSummary(
    Manifest manifest, List<LaunchTotals> launches, long bytes, String digest)
    implements Serializable {
  public static TraceSummary read(Path folder) {
    return StoredTrace.open(folder).summary();
  }

  static TraceSummary of(SealedJson.Sealed<Contents> sealed) {
    Contents contents = sealed.contents();
    Manifest stored = contents.trace();
    return new TraceSummary(
        stored.with(contents.inOrder(stored.launches()), stored.sources()),
        contents.inOrder(contents.launchTotals()),
        contents.tableBytes(),
        sealed.digest());
  }

  public long requests() {
    return launches.stream().mapToLong(LaunchTotals::requests).sum();
  }

  public long warpInstructions() {
    return launches.stream().mapToLong(LaunchTotals::warpInstructions).sum();
  }
}
