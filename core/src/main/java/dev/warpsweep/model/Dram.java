package dev.warpsweep.model;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import dev.warpsweep.cache.Spread;
import java.util.Arrays;

/** The DRAM behind one L2 slice: its bus, the rate at which it opens rows, and its refresh. */
final class Dram {
  private static final int BANKS = (int) Tune.of("banks", 64);
  private static final long ROW_CYCLE_NS = (long) Tune.of("trc", 0);

  final Unit bus = new Unit();
  private final Unit activation = new Unit();
  private final long[] openRows = new long[BANKS];
  private final long[] bankFree = new long[BANKS];
  private final long rowCycle;
  private final long sectorTicks;
  private final long activateTicks;
  private final long refreshInterval;
  private final long refreshTicks;
  private long refreshAt;

  Dram(Clock clock, int slice, long startTick) {
    Architecture gpu = clock.gpu();
    int slices = gpu.whole(Key.L2_SLICES);
    sectorTicks = clock.ns(Sectors.BYTES * slices / gpu.dramBytesPerNs());
    activateTicks = clock.ns(slices / gpu.real(Key.DRAM_ACTIVATES_PER_NS));
    refreshInterval = clock.ns(Key.DRAM_REFRESH_INTERVAL_NS);
    refreshTicks = Math.round(refreshInterval * gpu.real(Key.DRAM_REFRESH_PCT) / 100);
    refreshAt = startTick + refreshInterval * slice / slices;
    rowCycle = clock.ns((double) ROW_CYCLE_NS);
    Arrays.fill(openRows, -1);
  }

  /** Moves some sectors of a row, and returns when the last of them starts to move. */
  long transfer(long row, int sectors, long now, long arrival) {
    int bank = Spread.below(row, BANKS);
    long opened = arrival;
    if (openRows[bank] != row) {
      openRows[bank] = row;
      opened = activation.take(now, arrival, activateTicks);
      opened = Math.max(opened, bankFree[bank]);
      bankFree[bank] = Math.max(now, bankFree[bank]) + rowCycle;
    }
    for (; Math.max(bus.freeAt, now) >= refreshAt; refreshAt += refreshInterval) {
      bus.freeAt = Math.max(bus.freeAt, refreshAt) + refreshTicks;
    }
    return bus.take(now, opened, sectors * sectorTicks) + (sectors - 1) * sectorTicks;
  }

  long busyTicks() {
    return Math.max(bus.busy, activation.busy);
  }
}
