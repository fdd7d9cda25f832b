package dev.warpsweep.model.estimate;

import dev.warpsweep.model.chip.Chip;

/**
 * The figures of a whole launch, from all of it or from a part.
 *
 * @param ticks from the first block's start to the last one's end
 * @param errorPct how far that may be from a replay of every request
 * @param rows those of one part of a {@link Tally}
 * @param pipeTicks how long all warps together hold each pipe
 * @param timed the replay whose units show how busy they were
 * @param timedRows what that replay counted, unscaled
 * @param timedBlocks how many blocks it had
 * @param timedShare the share of the GPU that it had
 */
public record Estimate(
    double ticks,
    double errorPct,
    double[][] rows,
    double instructions,
    double flops,
    double[] pipeTicks,
    Chip timed,
    double[][] timedRows,
    long timedBlocks,
    double timedShare) {}
