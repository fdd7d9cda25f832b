package dev.warpsweep.model.sm;

import dev.warpsweep.model.common.Sectors;
import dev.warpsweep.model.common.Tally;
import dev.warpsweep.model.l1.Coalescer;
import dev.warpsweep.model.program.Step;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.BulkCopy;
import dev.warpsweep.trace.Instruction;
import dev.warpsweep.trace.LanePattern;

/**
 * An SM's shared accesses in a launch where they may lead to other blocks. Those lanes go over the
 * {@link ClusterLink} by sectors, whatever their banks; the rest are an ordinary shared access.
 */
final class DistributedShared {
  private final LoadStoreUnit memory;
  private final ClusterLink link;
  private final Coalescer coalescer;
  private final Tally tally;
  private final long[] addresses = new long[LanePattern.LANES];

  DistributedShared(LoadStoreUnit memory, ClusterLink link, Coalescer coalescer, Tally tally) {
    this.memory = memory;
    this.link = link;
    this.coalescer = coalescer;
    this.tally = tally;
  }

  /** Returns when the warp gets past the access. */
  long access(Warp warp, Step step, LanePattern pattern, long base, long now, long time) {
    ClusterMember member = warp.block.member();
    pattern.addresses(base, addresses);
    int remote = 0;
    for (int left = pattern.mask(); left != 0; left &= left - 1) {
      remote |= member.owns(addresses[Integer.numberOfTrailingZeros(left)]) ? 0 : left & -left;
    }
    int own = pattern.mask() & ~remote;
    long sent = time;
    if (own != 0) {
      memory.shared(warp, step, only(own, pattern), baseOf(own), now, time);
    }
    if (remote != 0) {
      int sectors =
          coalescer
              .global(only(remote, pattern), baseOf(remote), step.access().widthBytes())
              .sectors();
      int row = warp.firstRow + step.site();
      tally.row(row)[Tally.SECTORS] += sectors;
      boolean isAtomic =
          step.access().access() == Access.ATOMIC || step.access().access() == Access.REDUCTION;
      sent = link.carry(sectors, isAtomic, now, time);
      memory.queueShared(warp, step, row, sent, sent + 2 * link.latency);
    }
    if (step.valueSite() != Instruction.NONE) {
      // An asynchronous store reports each lane's bytes to an mbarrier.
      for (int left = pattern.mask(); left != 0; left &= left - 1) {
        long barrier =
            MbarrierUnit.operand(
                warp.cursor, step.valueSite(), Integer.numberOfTrailingZeros(left));
        link.update(member, barrier, 0, -step.access().widthBytes(), sent);
      }
    }
    return time;
  }

  /** A bulk copy to another block's shared memory. */
  void copy(Warp warp, Step step, long now, long time) {
    BulkCopy copy = step.async().copy();
    long bytes = copy.linearBytes(warp.cursor);
    long sectors = (bytes + Sectors.BYTES - 1) / Sectors.BYTES;
    tally.row(warp.firstRow + step.async().site)[Tally.SECTORS] += sectors;
    link.update(
        warp.block.member(),
        copy.barrierAddress(warp.cursor),
        0,
        -bytes,
        link.carry(sectors, false, now, time));
  }

  private LanePattern only(int lanes, LanePattern pattern) {
    return lanes == pattern.mask() ? pattern : LanePattern.of(lanes, addresses);
  }

  private long baseOf(int lanes) {
    return addresses[Integer.numberOfTrailingZeros(lanes)];
  }
}
