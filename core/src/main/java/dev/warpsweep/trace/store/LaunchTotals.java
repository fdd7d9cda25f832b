package dev.warpsweep.trace.store;

import java.io.Serializable;

/**
 * How much of one launch a trace holds; of a sampled one, without scaling.
 *
 * @param code which of the trace's distinct kernels it runs
 */
public record LaunchTotals(int code, int chunks, long blocks, long warpInstructions, long requests)
    implements Serializable {}
