package dev.warpsweep.model;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import dev.warpsweep.cache.Spread;
import dev.warpsweep.model.ReplayListener.Level;
import java.util.Arrays;

/**
 * A slice in each L2 partition, for the same addresses, with their DRAM. No column affects another,
 * so they can be replayed side by side. The request at hand is kept here for the slices to see.
 */
final class Column {
  private static final int RECENT_READS = 256;
  // A recent read: its segment << 16 | GPC << 8 | sectors; when it is answered << 8 | readers.
  private static final int RECENT_WORDS = 2;

  final Slice[] slices;
  final Unit hostBus = new Unit();
  final AddressMap map;
  final Tally tally;
  final int earlierRows;
  final int dirtyWays;
  final boolean ecc;

  /** A mask of sectors rounded out to L2's own sectors, and to what a miss fetches. */
  final int[] sectorOf;

  final int[] fillOf;

  /** By the number of sectors. */
  final long[] readTicks = new long[9];

  final long[] writeTicks = new long[9];
  final long cycleTicks;
  final long fillTicks;
  final long atomicTicks;
  final long fabricTicks;
  final long farTicks;
  final long dramLatency;
  final long hostLatency;

  long now;
  long line;
  int row;
  int home;
  boolean onHost;
  long[] counts = {};
  private int level;

  private final int number;
  private final Setup setup;
  private final long[] recent = new long[RECENT_READS * RECENT_WORDS];
  private final int mergedReads;
  private final long mergeTicks;
  private final long hitLatency;
  private final long hostTicks;

  Column(int number, Setup setup, AddressMap map, L2Contents contents, Tally tally) {
    this.number = number;
    this.setup = setup;
    this.map = map;
    this.tally = tally;
    Clock clock = setup.clock();
    Architecture gpu = clock.gpu();
    earlierRows = contents.earlierRows;
    dirtyWays =
        (int) Math.max(1, Math.round(gpu.whole(Key.L2_WAYS) * gpu.real(Key.L2_DIRTY_PCT) / 100));
    ecc = gpu.truth(Key.DRAM_ECC);
    sectorOf = Sectors.roundedOut(gpu.whole(Key.L2_SECTOR_BYTES));
    int fillBytes = Math.max(gpu.whole(Key.L2_FILL_BYTES), gpu.whole(Key.L2_SECTOR_BYTES));
    fillOf = Sectors.roundedOut(Math.min(fillBytes, gpu.whole(Key.L2_LINE_BYTES)));
    cycleTicks = clock.l2Cycles(1);
    double cyclesPerSector = Sectors.BYTES / gpu.real(Key.L2_READ_BYTES);
    Arrays.setAll(readTicks, sectors -> clock.l2Cycles(Math.ceil(sectors * cyclesPerSector)));
    Arrays.setAll(writeTicks, sectors -> clock.l2Cycles(Math.ceil(sectors * cyclesPerSector)));
    fillTicks = clock.l2Cycles(gpu.real(Key.L2_FILL_CYCLES));
    atomicTicks = clock.l2Cycles(gpu.real(Key.L2_ATOMIC_CYCLES));
    fabricTicks = clock.ns(Sectors.BYTES * map.columns / gpu.real(Key.L2_FABRIC_GB_PER_S));
    farTicks = clock.cycles(Key.L2_FAR_CYCLES);
    dramLatency = clock.ns(Key.DRAM_LATENCY_NS);
    hostLatency = clock.ns(Key.HOST_LATENCY_NS);
    hostTicks = clock.ns(Sectors.BYTES * map.columns / gpu.real(Key.HOST_PINNED_GB_PER_S));
    hitLatency = clock.cycles(Key.L2_LATENCY_CYCLES);
    mergedReads = gpu.whole(Key.CROSSBAR_MERGED_READS);
    mergeTicks = hitLatency - clock.cycles(Key.CROSSBAR_MERGE_CYCLES);
    slices = new Slice[map.partitions];
    for (int partition = 0; partition < slices.length; partition++) {
      int slice = number * slices.length + partition;
      Dram dram = new Dram(clock, slice, setup.startTick());
      slices[partition] =
          new Slice(this, partition, contents.slices[slice], contents.partials[slice], dram);
    }
    for (int partition = 0; partition < slices.length; partition++) {
      slices[partition].twin = slices[slices.length - 1 - partition];
    }
  }

  /** Answers a request of an SM's port. No request that comes later left before {@code present}. */
  void serve(Port port, int index, int sm, int cluster, long present) {
    long segment = port.segment(index);
    long time = port.leavesAt(index);
    int kind = port.kind(index);
    int count = Integer.bitCount(port.sectors(index));
    now = present;
    row = port.row(index);
    counts = tally.row(row);
    counts[Tally.FILLS] += kind == Port.READ ? count : 0;
    int slot = 0;
    long key = segment << 16 | cluster << 8 | port.sectors(index);
    if (kind == Port.READ && mergedReads > 1) {
      slot = RECENT_WORDS * Spread.below(key, RECENT_READS);
      long answer = recent[slot + 1] >> 8;
      if (recent[slot] == key
          && (recent[slot + 1] & 0xff) < mergedReads
          && time + mergeTicks < answer) {
        recent[slot + 1]++;
        port.answer(index, Math.max(answer, time + hitLatency), Level.L2.ordinal());
        return;
      }
    }
    int partition = cluster % slices.length;
    Slice near = slices[partition];
    line = map.lineOf(segment);
    home = map.homeOf(segment);
    onHost = setup.buffers().isOnHost(map.addressOf(segment));
    level = Level.L2.ordinal();
    int shift = map.sectorShiftOf(segment);
    counts[Tally.L2_REQUESTS]++;
    counts[Tally.L2_SECTORS] += count;
    long arrival =
        near.ingress.take(now, time, kind == Port.READ ? cycleTicks : (1 + count) * cycleTicks);
    long done;
    if (kind == Port.READ) {
      done = near.read(port.sectors(index) << shift, arrival, Tally.L2_HITS) + hitLatency;
      recent[slot] = key;
      recent[slot + 1] = done << 8 | 1;
    } else if (kind == Port.WRITE) {
      done = near.write(port, index, shift, arrival) + hitLatency;
    } else {
      done = near.atomic(port.sectors(index) << shift, arrival) + hitLatency;
    }
    port.answer(index, done, level);
    ReplayListener listener = setup.listener();
    if (listener != null) {
      listener.l2Request(
          setup.launchNumber(),
          (time - setup.startTick()) >> Clock.SHIFT,
          sm,
          number * slices.length + partition,
          row % setup.sites(),
          map.addressOf(segment),
          port.sectors(index),
          kind != Port.READ,
          Level.values()[level]);
    }
  }

  void reach(Level reached) {
    level = Math.max(level, reached.ordinal());
  }

  long overBus(int sectors, long time) {
    counts[Tally.HOST] += sectors;
    reach(Level.HOST);
    return hostBus.take(now, time, sectors * hostTicks);
  }
}
