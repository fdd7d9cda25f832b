package dev.warpsweep.model;

import dev.warpsweep.arch.Key;
import dev.warpsweep.cache.Replacement;
import dev.warpsweep.cache.SectoredCache;

/** An SM's constant cache: a broadcast takes one turn, and each further address another. */
final class ConstantCache {
  private static final int LINE_SHIFT = 6;
  private static final int WAYS = 4;
  private static final int UNIFORM_TURNS = 2;
  private static final long UNIFORM_FILL = (long) Tune.of("ufill", 4);

  final Unit lookup = new Unit();
  final Unit fill = new Unit();
  private final SectoredCache cache;
  private final long addressTicks;
  private final long fillTicks;
  private final long hitLatency;
  private final long missLatency;

  ConstantCache(Clock clock) {
    int lines = clock.gpu().whole(Key.CONSTANT_SIZE_KIB) << 10 >> LINE_SHIFT;
    cache = new SectoredCache(lines / WAYS, WAYS, Replacement.LRU);
    addressTicks = clock.cycles(Key.CONSTANT_ADDRESS_CYCLES);
    fillTicks = clock.cycles(Key.CONSTANT_FILL_CYCLES);
    hitLatency = clock.cycles(Key.CONSTANT_LATENCY_CYCLES);
    missLatency = clock.cycles(Key.CONSTANT_MISS_CYCLES);
  }

  /** Returns when every lane has its value. A line's note is when its fill arrives. */
  long read(Footprint print, long base, boolean uniform, long[] counts, long now, long time) {
    long ticks = addressTicks * (uniform ? UNIFORM_TURNS : print.segments);
    long start = lookup.take(now, time, ticks);
    long ready = uniform ? start : start + ticks - addressTicks + hitLatency;
    int misses = 0;
    long previous = -1;
    for (int index = 0; index < print.segments; index++) {
      long line = Math.max(0, base + print.entries[index]) >> LINE_SHIFT;
      if (line != previous && cache.use(line, false) == 0) {
        misses++;
        cache.validate(1);
        cache.note(
            fill.take(now, start, uniform ? UNIFORM_FILL * fillTicks : fillTicks) + missLatency);
      }
      previous = line;
      ready = Math.max(ready, cache.note());
    }
    counts[Tally.INSTRUCTIONS]++;
    counts[Tally.REQUESTS] += uniform ? 0 : print.segments;
    counts[Tally.HITS] += uniform ? 0 : print.segments - misses;
    return ready;
  }
}
