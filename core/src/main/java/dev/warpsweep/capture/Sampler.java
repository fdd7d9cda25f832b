package dev.warpsweep.capture;

import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.Script;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Watches a launch being captured whole, and breaks that off once it is clear that the launch is
 * over the budget and that a sample would be much shorter.
 */
final class Sampler {
  private static final int MIN_WAVES = 8;
  private static final int MAX_STRATA = 16;

  private final Sampling sampling;
  private final Launch launch;
  private final Code code;
  private final long gridBlocks;
  private final long waveBlocks;
  private @Nullable Footprint footprint;
  private boolean whole;
  private long blocks;
  private long requests;
  private long measuredBlocks;
  private long bytesAWaveAgo;

  /** Ends the capture, which is to start again with these runs. */
  static final class Decided extends RuntimeException {
    private static final long serialVersionUID = 1;

    final transient List<Launch.Run> runs;

    Decided(List<Launch.Run> runs) {
      super(null, null, false, false);
      this.runs = runs;
    }
  }

  Sampler(Sampling sampling, Launch launch, Code code) {
    this.sampling = sampling;
    this.launch = launch;
    this.code = code;
    gridBlocks = launch.grid().count();
    waveBlocks = sampling.waveBlocks(launch);
    whole = !launch.sample().isEmpty() || gridBlocks < MIN_WAVES * waveBlocks;
  }

  /** Takes the chunks in order. */
  void watch(Chunk chunk) {
    if (whole) {
      return;
    }
    int[] scriptRequests = chunk.scripts().stream().mapToInt(Script::requests).toArray();
    for (int script : chunk.warpScripts()) {
      requests += scriptRequests[script];
    }
    blocks += chunk.blocks();
    if (footprint == null && (double) requests / blocks * gridBlocks > sampling.budgetRequests()) {
      footprint = new Footprint(code);
    }
    for (int block = 0; footprint != null && !whole && block < chunk.blocks(); block++) {
      footprint.add(chunk, block);
      if (++measuredBlocks % waveBlocks == 0) {
        afterWave(footprint.bytes());
      }
    }
  }

  private void afterWave(long bytes) {
    // The first wave also brings in what all blocks share, so only later ones show the rate.
    double bytesPerBlock = (double) (bytes - bytesAWaveAgo) / waveBlocks;
    bytesAWaveAgo = bytes;
    if (bytes >= sampling.l2Bytes()) {
      decide(measuredBlocks);
    } else if (measuredBlocks > waveBlocks) {
      boolean neverEvicts =
          bytes + bytesPerBlock * (gridBlocks - measuredBlocks) < sampling.l2Bytes() / 2.0;
      double blocksToFill =
          measuredBlocks + (sampling.l2Bytes() - bytes) / Math.max(1, bytesPerBlock);
      decide(neverEvicts ? waveBlocks : (long) Math.min((double) gridBlocks, blocksToFill));
    }
  }

  private void decide(long warmUpBlocks) {
    whole = true;
    long warmUp = inWholeRows(warmUpBlocks);
    long counted = inWholeRows(waveBlocks);
    long middle = gridBlocks - warmUp - counted;
    double affordable =
        sampling.budgetRequests() / ((double) requests / blocks * (warmUp + counted));
    long strata = (long) Math.max(1, Math.min(MAX_STRATA, affordable - 2));
    strata = Math.min(strata, gridBlocks / 2 / (warmUp + counted) - 2);
    if (strata < 1 || blocks > gridBlocks / 2) {
      return;
    }
    List<Launch.Run> runs = new ArrayList<>(List.of(new Launch.Run(0, 0, warmUp, warmUp)));
    for (long stratum = 0; stratum < strata; stratum++) {
      long first = warmUp + middle * stratum / strata;
      long end = warmUp + middle * (stratum + 1) / strata;
      runs.add(new Launch.Run((first + end - counted) / 2 - warmUp, warmUp, counted, end - first));
    }
    runs.add(new Launch.Run(gridBlocks - counted - warmUp, warmUp, counted, counted));
    throw new Decided(runs);
  }

  /** Work often varies along x, so a run must hold each x equally often. */
  private long inWholeRows(long count) {
    long row = launch.grid().x() == gridBlocks ? 1 : launch.grid().x();
    return (count + row - 1) / row * row;
  }
}
