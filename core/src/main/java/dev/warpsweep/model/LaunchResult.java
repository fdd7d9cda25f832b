package dev.warpsweep.model;

import java.io.Serializable;
import java.util.List;
import java.util.Map;

/** What became of one launch on one architecture. */
public sealed interface LaunchResult {
  /** The launch cannot run there, for a reason that is fit to show as the row's status. */
  record Refused(String reason) implements LaunchResult {}

  /**
   * The launch ran. Figures of a sampled trace are scaled to the whole grid.
   *
   * @param transferNs the host copies before this launch, and after it if it is the last
   * @param busyPct for each unit, the share of the launch's time that it works
   * @param flops floating-point operations, a fused multiply-add counting two
   * @param sites the counters of each site of the launch's code; {@code total} is their sum
   * @param buffers the traffic of each buffer of the manifest
   */
  record Ran(
      long timeNs,
      long cycles,
      long transferNs,
      Bottleneck bottleneck,
      Map<Bottleneck, Double> busyPct,
      double sampledFraction,
      Occupancy occupancy,
      double achievedOccupancyPct,
      long warpInstructions,
      long flops,
      Counters total,
      List<Counters> sites,
      List<BufferTraffic> buffers)
      implements LaunchResult {}

  /** Sectors moved for one buffer at each level. */
  record BufferTraffic(
      long l1ReadSectors,
      long l2ReadSectors,
      long l2WriteSectors,
      long dramReadSectors,
      long dramWriteSectors)
      implements Serializable {}
}
