package dev.warpsweep.model.sm;

/**
 * How long the units of an SM worked in a launch.
 *
 * @param arrayTicks the data array that L1 and shared memory have in common
 * @param sharedTicks the part of that which was for shared memory
 * @param crossbarTicks the busier direction of its link to L2
 * @param tmaTicks its TMA
 * @param clusterTicks its link to the other SMs of a cluster
 * @param residentTicks the time for which the SM held any block
 * @param warpTicks the time for which it held each warp, summed over the warps
 */
public record SmActivity(
    long arrayTicks,
    long sharedTicks,
    long textureTicks,
    long constantLookupTicks,
    long constantFillTicks,
    long crossbarTicks,
    long tmaTicks,
    long clusterTicks,
    long residentTicks,
    long warpTicks) {}
