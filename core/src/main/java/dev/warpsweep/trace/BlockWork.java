package dev.warpsweep.trace;

/**
 * What a trace's index says of a run of blocks. The instructions and requests are those of one.
 *
 * @param classId equal for blocks of one {@link BlockClass}
 */
public record BlockWork(
    long firstBlock, long count, long classId, long warpInstructions, long requests) {}
