package dev.warpsweep.advice;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import dev.warpsweep.model.Bottleneck;
import dev.warpsweep.results.Figure;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.Words;
import dev.warpsweep.trace.Space;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Blocks that finish faster than the GPU can start them. */
final class SmallBlocks implements Advisor {
  private static final int GOOD_THREADS = 256;

  @Override
  public String name() {
    return "small_blocks";
  }

  @Override
  public boolean needsSaving() {
    return true;
  }

  @Override
  public List<Sign> signs(ResultRow row, Architecture gpu) {
    boolean launchBound = row.bottleneck().equals(Bottleneck.BLOCK_LAUNCH.label());
    return launchBound && 2 * row.blockThreads() <= GOOD_THREADS
        ? List.of(new Sign(null, 1 - row.blockThreads() / (double) GOOD_THREADS))
        : List.of();
  }

  @Override
  public Optional<Diagnosis> diagnose(Case suspect) {
    ResultRow row = suspect.row();
    Architecture gpu = suspect.gpu();
    int merged = GOOD_THREADS / row.blockThreads();
    // To the scheduler, blocks several times as large are these blocks started several at a time.
    Architecture together =
        gpu.with(
            Map.of(
                Key.LAUNCH_BLOCK_NS.dotted(),
                    String.format(Locale.ROOT, "%.6f", gpu.real(Key.LAUNCH_BLOCK_NS) / merged),
                Key.SM_MAX_BLOCKS.dotted(),
                    Integer.toString(
                        Math.min(
                            gpu.whole(Key.SM_MAX_WARPS), merged * gpu.whole(Key.SM_MAX_BLOCKS)))));
    return Optional.of(
        new Diagnosis(
            "Blocks too small for the launch rate",
            suspect.firstLine(Space.GLOBAL),
            "Starting "
                + Words.count(row.gridBlocks())
                + " blocks of "
                + row.blockThreads()
                + " threads, one every "
                + Words.time(gpu.real(Key.LAUNCH_BLOCK_NS))
                + ", takes "
                + Words.percent(row.get(Figure.BLOCK_LAUNCH_BUSY_PCT))
                + " of the time.",
            "Use blocks of "
                + merged * row.blockThreads()
                + " threads or more, or give each thread more work.",
            suspect.on("if its blocks started " + merged + " at a time", together)));
  }
}
