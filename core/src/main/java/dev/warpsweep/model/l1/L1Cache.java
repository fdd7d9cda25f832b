package dev.warpsweep.model.l1;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import dev.warpsweep.cache.SectoredCache;
import dev.warpsweep.model.common.Clock;
import dev.warpsweep.model.common.LaunchSetup;
import dev.warpsweep.model.common.Sectors;
import dev.warpsweep.model.common.Tally;
import dev.warpsweep.model.l2.CrossbarPort;
import dev.warpsweep.model.program.Step;

/**
 * An SM's sectored L1. Reads fetch only the sectors that are missing; writes go through to L2 and
 * leave a copy. A line is valid from the moment that it is asked for, and its note says which
 * requests are still bringing its sectors, so that later readers wait for the same answer.
 */
public final class L1Cache {
  // A note: the number of the latest read that filled the line << 16 | the low bits of the latest
  // write's.
  private static final int WRITE_BITS = 16;
  private static final long WRITE_MASK = (1 << WRITE_BITS) - 1;

  /** Even if the port is free, a write waits this long for each further one to its line. */
  private static final long WRITE_HOLD = Clock.cycles(6);

  private static final int FETCH_ALL_FROM_LOOKUPS = 16;

  private final SectoredCache cache;
  private final CrossbarPort port;
  private final int segmentsPerLineShift;
  private final int sectorsPerSegment;
  private final int[] roundedOut;

  private final PendingLoads loads;
  private int lookups;

  public L1Cache(LaunchSetup setup, CrossbarPort port, PendingLoads loads) {
    Architecture gpu = setup.gpu();
    this.port = port;
    cache =
        new SectoredCache(setup.l1Sets(), gpu.whole(Key.L1_WAYS), gpu.policy(Key.L1_REPLACEMENT));
    segmentsPerLineShift =
        Integer.numberOfTrailingZeros(gpu.whole(Key.L1_LINE_BYTES) / gpu.requestBytes());
    sectorsPerSegment = gpu.requestBytes() / Sectors.BYTES;
    this.loads = loads;
    roundedOut = Sectors.roundedOut(gpu.whole(Key.L1_SECTOR_BYTES));
  }

  /**
   * Looks up a footprint's segments. Returns when the fills that are already timed will be there.
   */
  public long access(
      int waiter,
      Step step,
      CoalescedAccess print,
      long origin,
      int row,
      long[] counts,
      long now,
      long time) {
    lookups += print.segments;
    port.reserve(print.segments);
    long firstRequest = port.added;
    long ready = 0;
    if (step.action == Step.Action.ATOMIC || (step.skipsL1 && !step.writes)) {
      bypass(step, print, origin, row, now, time);
    } else if (step.writes) {
      counts[Tally.HITS] += print.sectors - write(step, print, origin, row, now, time);
    } else {
      int missed = 0;
      for (int index = 0; index < print.segments; index++) {
        long entry = print.entries[index];
        long segment = origin + (entry >> 8);
        int sectors = Sectors.touchedOf(entry);
        int shift = shiftOf(segment);
        int slot = cache.use(segment >> segmentsPerLineShift, step.evictFirst);
        long note = cache.note(slot);
        int missing = sectors & ~(cache.valid(slot) >> shift);
        if (note >>> WRITE_BITS >= port.arrived && missing != sectors) {
          ready =
              Clock.later(
                  ready, awaitFills(waiter, segment, sectors & ~missing, note >>> WRITE_BITS));
        }
        if (missing != 0) {
          missed += Integer.bitCount(missing);
          int fetched = roundedOut[missing];
          long read = port.addRead(segment, fetched, row, note >>> WRITE_BITS, now, time);
          cache.validate(slot, fetched << shift);
          cache.note(slot, read << WRITE_BITS | (note & WRITE_MASK));
        }
      }
      counts[Tally.HITS] += print.sectors - missed;
    }
    if (port.added > firstRequest && step.returnsData) {
      loads.add(waiter, firstRequest, port.added - firstRequest);
    }
    return ready;
  }

  /**
   * Prefetches the tags on the host. The last epoch says whether this one is likely to look up
   * much.
   */
  public long fetch() {
    boolean busy = lookups >= FETCH_ALL_FROM_LOOKUPS;
    lookups = 0;
    return busy ? cache.fetchAll() : 0;
  }

  private void bypass(Step step, CoalescedAccess print, long origin, int row, long now, long time) {
    for (int index = 0; index < print.segments; index++) {
      long segment = origin + (print.entries[index] >> 8);
      int sectors = Sectors.touchedOf(print.entries[index]);
      if (step.writes) {
        int bytes =
            Long.bitCount(print.bytes[2 * index]) + Long.bitCount(print.bytes[2 * index + 1]);
        port.addAtomic(step.returnsData, step.addsDoubles, segment, sectors, bytes, row, now, time);
      } else {
        port.addRead(segment, sectors, row, 0, now, time);
      }
    }
  }

  /** Returns how many of the sectors L1 did not hold. */
  private int write(Step step, CoalescedAccess print, long origin, int row, long now, long time) {
    int missed = 0;
    for (int index = 0; index < print.segments; index++) {
      long entry = print.entries[index];
      long segment = origin + (entry >> 8);
      int sectors = Sectors.touchedOf(entry);
      int shift = shiftOf(segment);
      int slot = cache.use(segment >> segmentsPerLineShift, step.evictFirst || step.skipsL1);
      long note = cache.note(slot);
      missed += Integer.bitCount(sectors & ~(cache.valid(slot) >> shift));
      // A lane reads only its own stack, so the bytes that others left unwritten are never missed.
      int partial = step.action == Step.Action.LOCAL ? 0 : roundedOut[~Sectors.wholeOf(entry) & 15];
      cache.validate(slot, (sectors & ~partial) << shift);
      long earlier = port.added - 1 - (port.added - 1 - note & WRITE_MASK);
      if (port.holdsWrite(earlier, segment, step.access().widthBytes(), time - WRITE_HOLD)) {
        port.mergeWrite(earlier, print.bytes[2 * index], print.bytes[2 * index + 1], time);
      } else {
        long added = port.addWrite(segment, (int) entry & 0xff, row, now, time);
        if (Sectors.wholeOf(entry) != sectors) {
          port.setBytes(added, print.bytes[2 * index], print.bytes[2 * index + 1]);
        }
        cache.note(slot, (note & ~WRITE_MASK) | (added & WRITE_MASK));
      }
    }
    return missed;
  }

  /** Waits for the reads that are bringing some valid sectors, from a line's latest one back. */
  private long awaitFills(int waiter, long segment, int sectors, long latest) {
    long ready = 0;
    int left = sectors;
    for (long read = latest; left != 0 && read >= port.arrived; read = port.earlierFill(read)) {
      int brought = port.segment(read) == segment ? (int) port.details(read) & left : 0;
      if (brought != 0 && read >= port.answered) {
        loads.add(waiter, read, 1);
      } else if (brought != 0) {
        ready = Clock.later(ready, port.answeredAt(read));
      }
      left &= ~brought;
    }
    return ready;
  }

  /** Where a segment's sectors lie in its line's mask. */
  private int shiftOf(long segment) {
    return ((int) segment & (1 << segmentsPerLineShift) - 1) * sectorsPerSegment;
  }
}
