package dev.warpsweep.model;

import dev.warpsweep.cache.SectoredCache;
import dev.warpsweep.model.ReplayListener.Level;
import java.util.Arrays;

/**
 * One L2 slice: write-back, and allocating on a write without fetching. It holds the lines of its
 * own DRAM, and clean copies of those that its partition's SMs use of its twin's.
 *
 * <p>Times here leave out the latency of a hit, which {@link L2} adds once.
 */
final class Slice {
  // A line's note: the cycle when its fills arrive << 32 | their sectors << 24 | its writer's row.
  private static final int ROW_MASK = (1 << 24) - 1;
  private static final int LONGEST_FILL_CYCLES = 1 << 22;

  /** Requests and written data coming from the crossbar. */
  final Unit ingress = new Unit();

  /** Data going back to the crossbar. */
  final Unit egress = new Unit();

  final Unit tags = new Unit();

  final Unit atomics = new Unit();

  /** The link to its twin, which the two share. */
  Unit fabric = new Unit();

  /** Its share of the bus to the host. */
  final Unit hostBus = new Unit();

  final Dram dram;
  Slice twin = this;

  private final AddressMap map;
  private final L2Timing timing;
  private final SectoredCache cache;
  private final long[] partials;
  private final Tally tally;
  private final int partition;
  private final int earlierRows;

  Slice(
      int number, Setup setup, AddressMap map, L2Timing timing, L2Contents contents, Tally tally) {
    this.map = map;
    this.timing = timing;
    this.tally = tally;
    partition = number % map.partitions;
    cache = contents.slices[number];
    partials = contents.partials[number];
    earlierRows = contents.earlierRows;
    dram = new Dram(setup.clock(), number, setup.startTick());
  }

  /** Returns when the sectors are here. Those that it holds are counted at {@code hitPlace}. */
  long read(L2Request request, long[] counts, int sectors, long time, int hitPlace) {
    long start = tags.take(request.now, time, timing.cycleTicks);
    long ready = claim(request, start);
    int missing = sectors & ~cache.valid();
    long note = cache.note();
    int wait = (int) (note >>> 32) - (int) (start >> Clock.SHIFT);
    int arriving = wait > 0 && wait < LONGEST_FILL_CYCLES ? (int) note >>> 24 : 0;
    counts[hitPlace] += Integer.bitCount(sectors & ~missing);
    long filledAt = arriving != 0 ? start + ((long) wait << Clock.SHIFT) : start;
    ready = (arriving & sectors) != 0 ? Clock.later(ready, filledAt) : ready;
    if (missing != 0) {
      int wanted = timing.fillOf[missing] & ~cache.valid();
      long fetchedAt = fetch(request, counts, wanted, start);
      ready = Clock.later(ready, fetchedAt);
      cache.validate(wanted);
      cache.note(
          Clock.later(filledAt, fetchedAt) >> Clock.SHIFT << 32
              | (long) (wanted | arriving) << 24
              | note & ROW_MASK);
    }
    return ready;
  }

  /** Takes a write. Returns when it is safely here, which is later if it must wait for DRAM. */
  long write(L2Request request, long[] counts, Port port, int shift, long time) {
    int sectors = port.sectors(request.index) << shift;
    int count = Integer.bitCount(sectors);
    int whole = sectors & ~timing.sectorOf[~(port.wholeSectors(request.index) << shift) & 0xff];
    long start = tags.take(request.now, time, timing.cycleTicks);
    if (request.onHost) {
      return overBus(request, counts, count, start);
    }
    long done = claim(request, start);
    cache.validate(whole);
    if (partition != request.home) {
      counts[Tally.FABRIC_HITS] += count;
      return Clock.later(
          done, twin.write(request, counts, port, shift, cross(request, counts, count, start)));
    }
    if ((sectors & ~cache.valid()) != 0) {
      done = Clock.later(done, keepPartial(request, port, shift, start));
    }
    return Clock.later(done, soil(request, timing.sectorOf[sectors], start));
  }

  /** Carries out an atomic, at its line's home. */
  long atomic(L2Request request, long[] counts, int sectors, long time) {
    int count = Integer.bitCount(sectors);
    if (partition != request.home) {
      counts[Tally.FABRIC_HITS] += count;
      return twin.atomic(request, counts, sectors, cross(request, counts, count, time));
    }
    long ready = read(request, counts, sectors, time, Tally.UNREPORTED);
    long start =
        atomics.take(request.now, time, Clock.later(timing.atomicTicks, count * timing.cycleTicks));
    return Clock.later(Clock.later(ready, start), soil(request, sectors, time));
  }

  private long cross(L2Request request, long[] counts, int sectors, long time) {
    counts[Tally.FABRIC] += sectors;
    request.reach(Level.FAR_L2);
    return fabric.take(request.now, time, sectors * timing.fabricTicks) + timing.farLatency;
  }

  private long overBus(L2Request request, long[] counts, int sectors, long time) {
    counts[Tally.HOST] += sectors;
    request.reach(Level.HOST);
    return hostBus.take(request.now, time, sectors * timing.hostTicks * map.partitions);
  }

  private long fetch(L2Request request, long[] counts, int sectors, long time) {
    int count = Integer.bitCount(sectors);
    if (request.onHost) {
      return overBus(request, counts, count, time) + timing.hostLatency;
    }
    if (partition != request.home) {
      long there = twin.read(request, counts, sectors, time, Tally.FABRIC_HITS);
      return Clock.later(there + timing.farLatency, twin.cross(request, counts, count, time));
    }
    counts[Tally.DRAM_READS] += count;
    request.reach(Level.DRAM);
    return dram.read(map.rowOf(request.line), count, request.now, time) + timing.dramLatency;
  }

  /**
   * Puts the cursor on the request's line. Returns when any line that it displaces is on its way.
   */
  private long claim(L2Request request, long time) {
    if (cache.find(request.set, request.line)) {
      cache.touch();
      return time;
    }
    cache.chooseVictim();
    long done = cache.dirty() == 0 ? time : writeBack(request, time);
    cache.replace(request.line, false);
    return done;
  }

  private long soil(L2Request request, int sectors, long time) {
    cache.soil(sectors);
    cache.note(cache.note() & ~ROW_MASK | earlierRows + request.row & ROW_MASK);
    return cache.findDirtyBeyond(timing.dirtyWays) ? writeBack(request, time) : time;
  }

  /** Cleans the line under the cursor. */
  private long writeBack(L2Request request, long time) {
    int count = Integer.bitCount(cache.dirty());
    complete(request, time);
    writersCounts(request)[Tally.DRAM_WRITES] += count;
    cache.clean();
    return dram.write(map.rowOf(cache.line()), count, request.now, time);
  }

  /**
   * With ECC, reads from DRAM the rest of the partly written sectors of the line under the cursor.
   */
  private long complete(L2Request request, long time) {
    int count = Integer.bitCount(cache.dirty() & ~cache.valid());
    if (count == 0 || !timing.ecc) {
      return time;
    }
    cache.validate(cache.dirty());
    writersCounts(request)[Tally.DRAM_READS] += count;
    return dram.read(map.rowOf(cache.line()), count, request.now, time);
  }

  /**
   * Adds to the bytes known of the request's segment; the set's oldest such may have to make room.
   */
  private long keepPartial(L2Request request, Port port, int shift, long time) {
    int words = L2Contents.PARTIAL_WORDS;
    int first = request.set * L2Contents.PARTIALS_PER_SET * words;
    int last = first + (L2Contents.PARTIALS_PER_SET - 1) * words;
    long key = (request.line << 3 | shift) + 1;
    int at = first;
    while (at < last && partials[at] != key) {
      at += words;
    }
    long done = time;
    if (partials[at] != key) {
      if (partials[at] != 0 && cache.find(request.set, (partials[at] - 1) >> 3)) {
        done = complete(request, time);
      }
      cache.find(request.set, request.line);
      System.arraycopy(partials, first, partials, first + words, last - first);
      at = first;
      partials[at] = key;
      Arrays.fill(partials, at + 1, at + words, 0);
    }
    partials[at + 1] |= port.bytes(request.index, 0);
    partials[at + 2] |= port.bytes(request.index, 1);
    int whole = Sectors.whole(partials[at + 1], partials[at + 2]) << shift;
    cache.validate(whole & ~timing.sectorOf[~whole & 0xff]);
    return done;
  }

  /** Traffic for a dirty line is its writer's, unless that was an earlier launch. */
  private long[] writersCounts(L2Request request) {
    int row = (int) cache.note() - earlierRows & ROW_MASK;
    return tally.row(row < tally.size() ? row : request.row);
  }
}
