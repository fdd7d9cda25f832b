package dev.warpsweep.model;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import dev.warpsweep.cache.SectoredCache;
import dev.warpsweep.trace.Access;
import java.util.Arrays;

/**
 * An SM's sectored L1. Reads fetch only the sectors that are missing; writes go through to L2 and
 * leave a copy. A line is valid from the moment that it is asked for, and its note says which
 * requests are still bringing its sectors, so that later readers wait for the same answer.
 */
final class L1Cache {
  // A note has a field for each of four sectors and one for the latest write: IN_RING | ring index.
  private static final int FIELD_BITS = 12;
  private static final int FIELD = (1 << FIELD_BITS) - 1;
  private static final int IN_RING = 1 << 11;
  private static final int WRITE_FIELD = 4 * FIELD_BITS;
  private static final long[] FIELDS_OF = fields(FIELD);
  private static final long[] ONES_OF = fields(1);

  /** A write waits this long for others to its line, even if the port is free. */
  private static final long WRITE_HOLD = Clock.cycles(16);

  private static final int FETCH_ALL_FROM_LOOKUPS = 16;

  private final SectoredCache cache;
  private final Port port;
  private final int segmentsPerLineShift;
  private final int sectorsPerSegment;
  private final int[] roundedOut;

  // Loads that wait for L2: the first request's number << 24 | how many << 12 | slot << 5 |
  // scoreboard.
  private long[] waits = new long[256];
  private int waitCount;
  private int lookups;

  L1Cache(Setup setup, Port port) {
    Architecture gpu = setup.gpu();
    this.port = port;
    cache =
        new SectoredCache(setup.l1Sets(), gpu.whole(Key.L1_WAYS), gpu.policy(Key.L1_REPLACEMENT));
    segmentsPerLineShift =
        Integer.numberOfTrailingZeros(gpu.whole(Key.L1_LINE_BYTES) / gpu.requestBytes());
    sectorsPerSegment = gpu.requestBytes() / Sectors.BYTES;
    roundedOut = Sectors.roundedOut(gpu.whole(Key.L1_SECTOR_BYTES));
  }

  /**
   * Looks up a footprint's segments. Returns when the fills that are already timed will be there.
   */
  long access(
      Warp warp,
      Step step,
      Footprint print,
      long origin,
      int row,
      long[] counts,
      long now,
      long time) {
    lookups += print.segments;
    long firstRequest = port.added;
    long ready = 0;
    int missed = 0;
    if (step.action == Step.Action.ATOMIC || (step.skipsL1 && !step.writes)) {
      int kind = step.writes ? Port.ATOMIC : Port.READ;
      for (int index = 0; index < print.segments; index++) {
        long entry = print.entries[index];
        port.add(origin + (entry >> 8), kind, Footprint.sectorsOf(entry), row, now, time);
      }
      missed = print.sectors;
    } else if (step.writes) {
      for (int index = 0; index < print.segments; index++) {
        missed += write(step, print, index, origin + (print.entries[index] >> 8), row, now, time);
      }
    } else {
      for (int index = 0; index < print.segments; index++) {
        long entry = print.entries[index];
        long segment = origin + (entry >> 8);
        int sectors = Footprint.sectorsOf(entry);
        int shift = shiftOf(segment);
        int missing =
            sectors & ~(cache.use(segment >> segmentsPerLineShift, step.evictFirst) >> shift);
        if ((cache.note() & FIELDS_OF[sectors & ~missing]) != 0) {
          ready = Math.max(ready, awaitFills(warp, step, segment, sectors & ~missing, now));
        }
        if (missing != 0) {
          missed += Integer.bitCount(missing);
          int fetched = roundedOut[missing];
          long field = IN_RING | port.add(segment, Port.READ, fetched, row, now, time);
          cache.validate(fetched << shift);
          cache.note(cache.note() & ~FIELDS_OF[fetched] | ONES_OF[fetched] * field);
        }
      }
    }
    counts[Tally.HITS] += print.sectors - missed;
    boolean returnsData = !step.writes || step.access().access() == Access.ATOMIC;
    if (port.added > firstRequest && returnsData && step.access().access() != Access.PREFETCH) {
      await(warp, step, firstRequest, (int) (port.added - firstRequest));
    }
    return ready;
  }

  /** See {@link Sm#fetch}. The last epoch says whether this one is likely to look up much. */
  long fetch() {
    boolean busy = lookups >= FETCH_ALL_FROM_LOOKUPS;
    lookups = 0;
    return busy ? cache.fetchAll() : 0;
  }

  /** The slots of the warps that have a load in flight. */
  long waitingWarps() {
    long slots = 0;
    for (int at = 0; at < waitCount; at++) {
      slots |= 1L << (waits[at] >> 5 & 63);
    }
    return slots;
  }

  /**
   * Times the loads whose requests are all answered. Returns the slots of parked warps among them.
   */
  long settle(Warp[] warps) {
    long woken = 0;
    int kept = 0;
    for (int at = 0; at < waitCount; at++) {
      long wait = waits[at];
      long first = wait >>> 24;
      long end = first + (wait >> 12 & 0xfff);
      if (first >= port.answered) {
        waits[kept++] = wait;
        continue;
      }
      long latest = 0;
      for (; first < Math.min(end, port.answered); first++) {
        latest = Clock.later(latest, port.answeredAt(Port.indexOf(first)));
      }
      Warp warp = warps[(int) wait >> 5 & 63];
      warp.hold((int) wait & 31, latest);
      if (first < end) {
        // The ring may soon reuse the places of those answered.
        waits[kept++] = first << 24 | end - first << 12 | wait & 0xfff;
        continue;
      }
      warp.ready[(int) wait & 31] -= Clock.UNKNOWN;
      woken |= warp.parked ? 1L << warp.slot : 0;
    }
    waitCount = kept;
    return woken;
  }

  /** Returns how many of the sectors L1 did not hold. */
  private int write(
      Step step, Footprint print, int index, long segment, int row, long now, long time) {
    long entry = print.entries[index];
    int sectors = Footprint.sectorsOf(entry);
    int shift = shiftOf(segment);
    int held = cache.use(segment >> segmentsPerLineShift, step.evictFirst || step.skipsL1) >> shift;
    int partial = roundedOut[~Footprint.wholeSectorsOf(entry) & 15];
    cache.validate((sectors & ~partial) << shift);
    int earlier = (int) (cache.note() >>> WRITE_FIELD) & FIELD;
    if (earlier != 0 && port.holdsWrite(earlier - IN_RING, segment, time - WRITE_HOLD)) {
      port.mergeWrite(earlier - IN_RING, print.bytes[2 * index], print.bytes[2 * index + 1]);
    } else {
      int added = port.add(segment, Port.WRITE, (int) entry & 0xff, row, now, time);
      if (Footprint.wholeSectorsOf(entry) != sectors) {
        port.setBytes(added, print.bytes[2 * index], print.bytes[2 * index + 1]);
      }
      cache.note(cache.note() & FIELDS_OF[15] | (long) (IN_RING | added) << WRITE_FIELD);
    }
    return Integer.bitCount(sectors & ~held);
  }

  /** Waits for the requests that are bringing some valid sectors, and forgets those long done. */
  private long awaitFills(Warp warp, Step step, long segment, int sectors, long now) {
    long ready = 0;
    int previous = 0;
    for (int left = sectors; left != 0; left &= left - 1) {
      int shift = FIELD_BITS * Integer.numberOfTrailingZeros(left);
      int field = (int) (cache.note() >>> shift) & FIELD;
      if (field == 0 || field == previous) {
        continue;
      }
      int index = field - IN_RING;
      boolean same = port.segment(index) == segment && port.kind(index) == Port.READ;
      if (!same || port.answeredAt(index) <= now) {
        cache.note(cache.note() & ~((long) FIELD << shift));
      } else if (port.answeredAt(index) == Clock.UNKNOWN) {
        await(warp, step, port.numberOf(index), 1);
        previous = field;
      } else {
        ready = Math.max(ready, port.answeredAt(index));
      }
    }
    return ready;
  }

  private void await(Warp warp, Step step, long firstRequest, int requests) {
    if (waitCount == waits.length) {
      waits = Arrays.copyOf(waits, 2 * waitCount);
    }
    int scoreboard = warp.scoreboardOf(step);
    waits[waitCount++] = firstRequest << 24 | requests << 12 | warp.slot << 5 | scoreboard;
    warp.ready[scoreboard] += Clock.UNKNOWN;
  }

  /** Where a segment's sectors lie in its line's mask. */
  private int shiftOf(long segment) {
    return ((int) segment & (1 << segmentsPerLineShift) - 1) * sectorsPerSegment;
  }

  private static long[] fields(long value) {
    long[] spread = new long[16];
    for (int mask = 1; mask < spread.length; mask++) {
      spread[mask] =
          spread[mask & mask - 1] | value << FIELD_BITS * Integer.numberOfTrailingZeros(mask);
    }
    return spread;
  }
}
