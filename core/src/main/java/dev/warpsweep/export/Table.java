package dev.warpsweep.export;

import dev.warpsweep.results.ResultTables;

/** What can be exported. */
public enum Table {
  RESULTS("A row for each launch of each variant on each configuration"),
  PROVENANCE("The parameters, trace and code behind each row of results"),
  LINES("The counters of each kind of access on each source line"),
  BUFFERS("The traffic of each buffer"),
  FEATURES(
      "Launch shape, instruction mix and hardware figures with the outcome, in a fixed schema"),
  REQUESTS("Each warp request, and the level that served it"),
  LANES("Each active lane of each warp request"),
  L2("Each request that an L2 slice takes from an SM"),
  REUSE("Histograms of reuse distance at L1 and L2, with the miss-ratio curves that follow");

  private final String description;

  Table(String description) {
    this.description = description;
  }

  public String label() {
    return ResultTables.label(this);
  }

  String description() {
    return description;
  }

  /** Whether it takes a replay of the traces, and not just the sweep's results. */
  public boolean replays() {
    return compareTo(REQUESTS) >= 0;
  }

  /** Whether {@code --sample} picks among its rows; otherwise it picks launches. */
  boolean isStream() {
    return replays() && this != REUSE;
  }
}
