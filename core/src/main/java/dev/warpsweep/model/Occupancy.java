package dev.warpsweep.model;

/**
 * How many blocks of a launch fit on an SM at once, under each limit.
 *
 * @param carveoutBytes the part of the SM's memory that the driver makes shared memory
 */
public record Occupancy(
    int limitBlocks, int limitRegisters, int limitShared, int limitWarps, int carveoutBytes) {
  public int blocksPerSm() {
    return Math.min(Math.min(limitBlocks, limitRegisters), Math.min(limitShared, limitWarps));
  }
}
