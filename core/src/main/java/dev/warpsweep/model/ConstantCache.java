package dev.warpsweep.model;

import dev.warpsweep.arch.Key;
import dev.warpsweep.cache.Replacement;
import dev.warpsweep.cache.SectoredCache;

/** An SM's constant cache: a broadcast takes one turn, and each further address another. */
final class ConstantCache {
  private static final int LINE_SHIFT = 6;
  private static final int WAYS = 4;

  final Unit lookup = new Unit();
  final Unit fill = new Unit();
  private final SectoredCache cache;
  private final long addressTicks;
  private final long fillTicks;
  private final long uniformFillTicks;
  private final long hitLatency;
  private final long missLatency;

  ConstantCache(Clock clock) {
    int lines = clock.gpu().whole(Key.CONSTANT_SIZE_KIB) << 10 >> LINE_SHIFT;
    cache = new SectoredCache(lines / WAYS, WAYS, Replacement.LRU);
    addressTicks = clock.cycles(Key.CONSTANT_ADDRESS_CYCLES);
    fillTicks = clock.cycles(Key.CONSTANT_FILL_CYCLES);
    uniformFillTicks = clock.cycles(Key.CONSTANT_UNIFORM_FILL_CYCLES);
    hitLatency = clock.cycles(Key.CONSTANT_LATENCY_CYCLES);
    missLatency = clock.cycles(Key.CONSTANT_MISS_CYCLES);
  }

  /** Loads that always hit, as those of the kernel's parameters do. Returns when they are done. */
  long pass(int loads, long now) {
    return lookup.take(now, now, loads * addressTicks) + loads * addressTicks;
  }

  /**
   * Returns when every lane has its value. A line's note is when its fill arrives; until then,
   * every load of it misses too, and takes its own turn at the next level.
   */
  long read(Footprint print, long base, boolean uniform, long[] counts, long now, long time) {
    long ticks = uniform ? 0 : addressTicks * print.segments;
    long start = uniform ? time : lookup.take(now, time, ticks);
    long ready = uniform ? start : start + ticks - addressTicks + hitLatency;
    int misses = 0;
    long previous = -1;
    for (int index = 0; index < print.segments; index++) {
      long line = Math.max(0, base + print.entries[index]) >> LINE_SHIFT;
      if (line == previous) {
        continue;
      }
      int slot = cache.use(line, false);
      if (cache.valid(slot) == 0 || cache.note(slot) > start) {
        misses++;
        long filled = fill.take(now, start, uniform ? uniformFillTicks : fillTicks) + missLatency;
        cache.note(slot, cache.valid(slot) == 0 ? filled : cache.note(slot));
        cache.validate(slot, 1);
        ready = Math.max(ready, filled);
      }
      previous = line;
    }
    counts[Tally.INSTRUCTIONS]++;
    counts[Tally.REQUESTS] += uniform ? 0 : print.segments;
    counts[Tally.HITS] += uniform ? 0 : print.segments - misses;
    return ready;
  }
}
