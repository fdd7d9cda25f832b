package dev.warpsweep.capture;

import dev.warpsweep.capture.program.BlockRange;
import dev.warpsweep.trace.Launch;
import java.util.List;

/** Launches as a manifest describes them. */
public final class Launches {
  private Launches() {}

  /** The blocks that a trace holds of a launch. */
  public static List<BlockRange> ranges(Launch launch) {
    if (launch.sample().isEmpty()) {
      return List.of(new BlockRange(0, launch.grid().count()));
    }
    return ranges(launch.sample());
  }

  static List<BlockRange> ranges(List<Launch.Run> runs) {
    return runs.stream()
        .map(
            run ->
                new BlockRange(
                    run.firstBlock(), run.firstBlock() + run.warmUpBlocks() + run.countedBlocks()))
        .toList();
  }
}
