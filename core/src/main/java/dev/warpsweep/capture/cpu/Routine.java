package dev.warpsweep.capture.cpu;

import dev.warpsweep.isa.ptx.PtxFunction;

/**
 * A function as its callers see it.
 *
 * @param index its place in {@link Kernel#functions}
 * @param frameStart the register that holds where its frame starts in local memory
 */
record Routine(
    PtxFunction function,
    int index,
    long address,
    Edge entrance,
    int[] parameters,
    int[] results,
    int frameStart,
    long frameBytes) {}
