package dev.warpsweep.capture;

import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.trace.Launch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Watches a launch being captured whole. Once that looks set to pass the budget, it measures how
 * many blocks fill L2, and asks for a sample if one would be much shorter.
 */
final class BudgetWatch implements Watch {
  /** The shortest sample is three waves, and at most half the grid. */
  private static final int MIN_WAVES = 6;

  /** What is captured before a sample is chosen is lost, so a long first wave is cut short. */
  private static final int PROBE_PARTS = 16;

  private static final int MAX_FIRST_STRATA = 16;
  private static final double STEADY_GROWTH = 1.25;

  private final long budgetRequests;
  private final Dim3 grid;
  private final Code code;
  private final long waveBlocks;
  private final long bytesToWarm;
  private @Nullable TouchedLines footprint;
  private boolean staysWhole;
  private long blocks;
  private long requests;
  private long measuredBlocks;
  private long waveRequests;
  private long firstWaveRequests;

  BudgetWatch(Sampling sampling, Launch launch, Code code, List<Buffer> buffers) {
    budgetRequests = sampling.budgetRequests();
    grid = launch.grid();
    this.code = code;
    waveBlocks = sampling.waveBlocks(launch);
    bytesToWarm = sampling.bytesToWarm(buffers);
    // A run of blocks would cut clusters apart.
    staysWhole = grid.count() < MIN_WAVES * waveBlocks || launch.cluster().count() > 1;
  }

  @Override
  public void see(Chunk chunk) {
    if (staysWhole) {
      return;
    }
    requests += chunk.requests();
    blocks += chunk.blocks();
    double requestsPerBlock = (double) requests / (double) blocks;
    if (footprint == null && requestsPerBlock * (double) grid.count() > (double) budgetRequests) {
      footprint = new TouchedLines(code);
    }
    for (long block = chunk.firstBlock();
        footprint != null && !staysWhole && block < chunk.endBlock();
        block++) {
      footprint.add(chunk, block);
      measuredBlocks++;
      waveRequests += chunk.runOf(block).blockClass().requests();
      // The shortest sample holds two warm-ups' worth of blocks.
      staysWhole = measuredBlocks > grid.count() / 4;
      boolean seenEnough = measuredBlocks >= waveBlocks || requests > budgetRequests / PROBE_PARTS;
      if (seenEnough && footprint.bytes() >= bytesToWarm) {
        decide(footprint.bytes(), (long) ((double) budgetRequests / requestsPerBlock));
      } else if (measuredBlocks % waveBlocks == 0) {
        endWave();
      }
    }
  }

  /** While the work is still growing, these blocks say little about the rest: measure afresh. */
  private void endWave() {
    if (measuredBlocks == waveBlocks) {
      firstWaveRequests = waveRequests;
    } else if ((double) waveRequests > STEADY_GROWTH * (double) firstWaveRequests) {
      footprint = new TouchedLines(code);
      measuredBlocks = 0;
    }
    waveRequests = 0;
  }

  private void decide(long warmUpBytes, long affordableBlocks) {
    SamplePlan plan =
        SamplePlan.of(grid, waveBlocks, Math.max(waveBlocks, measuredBlocks), warmUpBytes)
            .within(affordableBlocks);
    plan =
        plan.withStrata(Math.min(MAX_FIRST_STRATA, plan.strata()))
            .lengthenedWithin(affordableBlocks / 2);
    staysWhole = plan.runs().isEmpty();
    if (!staysWhole) {
      throw new Replan(plan);
    }
  }
}
