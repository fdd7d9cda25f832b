package dev.warpsweep.model;

import dev.warpsweep.cache.SectoredCache;
import dev.warpsweep.model.ReplayListener.Level;
import java.util.Arrays;

/**
 * One L2 slice: write-back, and allocating on a write without fetching. It holds the lines of its
 * own DRAM, and clean copies of those that its partition's SMs use of its twin's.
 *
 * <p>Times here leave out the latency of a hit, which the column adds once.
 */
final class Slice {
  // A line's note: the cycle when its fills arrive << 32 | their sectors << 24 | its writer's row.
  private static final int ROW_MASK = (1 << 24) - 1;
  private static final int LONGEST_FILL_CYCLES = 1 << 22;
  private static final boolean FAR_WRITE_COPY = Tune.of("fwcopy", 1) > 0;

  /** Requests and written data coming from the crossbar. */
  final Unit ingress = new Unit();

  /** The tags and the data array. */
  final Unit array = new Unit();

  final Unit atomics = new Unit();

  /** Data that this slice sends to its twin. */
  final Unit fabric = new Unit();

  final Dram dram;
  Slice twin = this;

  private final Column column;
  private final SectoredCache cache;
  private final long[] partials;
  private final int partition;

  Slice(Column column, int partition, SectoredCache cache, long[] partials, Dram dram) {
    this.column = column;
    this.partition = partition;
    this.cache = cache;
    this.partials = partials;
    this.dram = dram;
  }

  /** Returns when the sectors are here. The column says which request this is part of. */
  long read(int sectors, long time, int hitPlace) {
    Column request = column;
    long start = array.take(request.now, time, request.readTicks[Integer.bitCount(sectors)]);
    long ready = Math.max(start, claim(start));
    int missing = sectors & ~cache.valid();
    request.counts[hitPlace] += Integer.bitCount(sectors & ~missing);
    long note = cache.note();
    int arriving = (int) note >>> 24;
    int wait = (int) (note >>> 32) - (int) (start >> Clock.SHIFT);
    boolean filling = arriving != 0 && wait > 0 && wait < LONGEST_FILL_CYCLES;
    long filledAt = filling ? start + ((long) wait << Clock.SHIFT) : start;
    ready = (arriving & sectors) != 0 ? Math.max(ready, filledAt) : ready;
    if (missing != 0) {
      int wanted = request.fillOf[missing] & ~cache.valid();
      long fetchedAt = fetch(wanted, start);
      ready = Math.max(ready, fetchedAt);
      cache.validate(wanted);
      long sectorsField = (long) (wanted | (filling ? arriving : 0)) << 24;
      cache.note(
          Math.max(filledAt, fetchedAt) >> Clock.SHIFT << 32 | sectorsField | note & ROW_MASK);
    }
    return ready;
  }

  /** Takes a write. Returns when it is safely here, which is later if it must wait for DRAM. */
  long write(Port port, int index, int shift, long time) {
    Column request = column;
    int sectors = port.sectors(index) << shift;
    int whole = sectors & ~request.sectorOf[~(port.wholeSectors(index) << shift) & 0xff];
    long start = array.take(request.now, time, request.writeTicks[Integer.bitCount(sectors)]);
    if (request.onHost) {
      return request.overBus(Integer.bitCount(sectors), start);
    }
    if (partition != request.home) {
      long done = FAR_WRITE_COPY ? claim(start) : start;
      if (FAR_WRITE_COPY) {
        cache.validate(whole);
      }
      request.counts[Tally.FABRIC_HITS] += Integer.bitCount(sectors);
      return Math.max(
          done, twin.write(port, index, shift, cross(Integer.bitCount(sectors), start)));
    }
    long done = claim(start);
    cache.validate(whole);
    if ((sectors & ~cache.valid()) != 0) {
      done = Math.max(done, keepPartial(port.bytes(index, 0), port.bytes(index, 1), shift, start));
    }
    return Math.max(done, soil(request.sectorOf[sectors], start));
  }

  /** Carries out an atomic, at its line's home. */
  long atomic(int sectors, long time) {
    Column request = column;
    int count = Integer.bitCount(sectors);
    if (partition != request.home) {
      request.counts[Tally.FABRIC_HITS] += count;
      return twin.atomic(sectors, cross(count, time));
    }
    long ready = read(sectors, time, Tally.UNREPORTED);
    long ticks = Math.max(request.atomicTicks, count * request.cycleTicks);
    return Math.max(Math.max(ready, atomics.take(request.now, time, ticks)), soil(sectors, time));
  }

  private long cross(int sectors, long time) {
    column.counts[Tally.FABRIC] += sectors;
    column.reach(Level.FAR_L2);
    return fabric.take(column.now, time, sectors * column.fabricTicks) + column.farTicks;
  }

  private long fetch(int sectors, long time) {
    Column request = column;
    int count = Integer.bitCount(sectors);
    array.take(request.now, time, count * request.fillTicks);
    if (request.onHost) {
      return request.overBus(count, time) + request.hostLatency;
    }
    if (partition != request.home) {
      return Math.max(
          twin.read(sectors, time, Tally.FABRIC_HITS) + request.farTicks, twin.cross(count, time));
    }
    request.counts[Tally.DRAM_READS] += count;
    request.reach(Level.DRAM);
    return dram.transfer(request.map.rowOf(request.line), count, request.now, time)
        + request.dramLatency;
  }

  /**
   * Puts the cursor on the request's line. Returns when any line that it displaces is on its way.
   */
  private long claim(long time) {
    if (cache.find(column.line)) {
      cache.touch();
      return time;
    }
    cache.chooseVictim();
    long done = cache.dirty() == 0 ? time : writeBack(time);
    cache.replace(column.line, false);
    return done;
  }

  private long soil(int sectors, long time) {
    cache.soil(sectors);
    cache.note(cache.note() & ~ROW_MASK | column.earlierRows + column.row & ROW_MASK);
    return cache.findDirtyBeyond(column.dirtyWays) ? writeBack(time) : time;
  }

  /** Cleans the line under the cursor. */
  private long writeBack(long time) {
    int count = Integer.bitCount(cache.dirty());
    if (column.ecc) {
      complete(cache.dirty(), time);
    }
    writersCounts()[Tally.DRAM_WRITES] += count;
    cache.clean();
    array.take(column.now, time, count * column.fillTicks);
    return dram.transfer(column.map.rowOf(cache.line()), count, column.now, time);
  }

  /**
   * Reads from DRAM what is missing of some partly written sectors of the line under the cursor.
   */
  private long complete(int sectors, long time) {
    int count = Integer.bitCount(sectors & ~cache.valid());
    if (count == 0) {
      return time;
    }
    cache.validate(sectors);
    writersCounts()[Tally.DRAM_READS] += count;
    return dram.transfer(column.map.rowOf(cache.line()), count, column.now, time);
  }

  /**
   * Adds to the bytes known of the request's segment; the set's oldest such may have to make room.
   */
  private long keepPartial(long low, long high, int shift, long time) {
    int words = L2Contents.PARTIAL_WORDS;
    int first = cache.setIndex() * L2Contents.PARTIALS_PER_SET * words;
    int last = first + (L2Contents.PARTIALS_PER_SET - 1) * words;
    long key = (column.line << 3 | shift) + 1;
    int at = first;
    while (at < last && partials[at] != key) {
      at += words;
    }
    long done = time;
    if (partials[at] != key) {
      if (partials[at] != 0 && column.ecc && cache.find((partials[at] - 1) >> 3)) {
        done = complete(cache.dirty(), time);
      }
      cache.find(column.line);
      System.arraycopy(partials, first, partials, first + words, last - first);
      at = first;
      partials[at] = key;
      Arrays.fill(partials, at + 1, at + words, 0);
    }
    partials[at + 1] |= low;
    partials[at + 2] |= high;
    int whole = Sectors.whole(partials[at + 1], partials[at + 2]) << shift;
    cache.validate(whole & ~column.sectorOf[~whole & 0xff]);
    return done;
  }

  /** Traffic for a dirty line is its writer's, unless that was an earlier launch. */
  private long[] writersCounts() {
    int row = (int) cache.note() - column.earlierRows & ROW_MASK;
    return row < column.tally.size() ? column.tally.row(row) : column.counts;
  }
}
