package dev.warpsweep.model.l1;

import dev.warpsweep.arch.Key;
import dev.warpsweep.cache.Replacement;
import dev.warpsweep.cache.SectoredCache;
import dev.warpsweep.model.common.Clock;
import dev.warpsweep.model.common.SerialUnit;
import dev.warpsweep.model.common.Tally;
import java.util.stream.Stream;

/**
 * An SM's constant caches. In the main one a broadcast takes one turn, and each further address
 * another. Loads through the uniform datapath pass it by: each scheduler keeps a few lines for
 * them. A line's metadata is when its fill arrives.
 */
public final class ConstantCache {
  private static final int LINE_SHIFT = 6;
  private static final int WAYS = 4;

  // The next level starts empty, and fetches the 64 KiB of constant memory in pieces of this size.
  private static final int PIECE_SHIFT = 8;
  private static final int PIECES = 1 << (16 - PIECE_SHIFT);

  private final SerialUnit lookup = new SerialUnit();
  private final SerialUnit fill = new SerialUnit();
  private final SectoredCache cache;
  private final SectoredCache[] uniformCaches;

  /** When each piece is at the next level; 0 if this SM has not asked for it. */
  private final long[] fetchedAt = new long[PIECES];

  private final long addressTicks;
  private final long fillTicks;
  private final long uniformFillTicks;
  private final long uniformMissLatency;
  private final long uniformShareTicks;
  private final long hitLatency;
  private final long missLatency;
  private final long coldLatency;

  public ConstantCache(Clock clock) {
    int lines = (clock.gpu().whole(Key.CONSTANT_SIZE_KIB) << 10) >> LINE_SHIFT;
    cache = new SectoredCache(lines / WAYS, WAYS, Replacement.LRU);
    int uniformLines = clock.gpu().whole(Key.CONSTANT_UNIFORM_LINES);
    uniformCaches =
        Stream.generate(() -> new SectoredCache(1, uniformLines, Replacement.LRU))
            .limit(clock.gpu().whole(Key.SM_SCHEDULERS))
            .toArray(SectoredCache[]::new);
    addressTicks = clock.cycles(Key.CONSTANT_ADDRESS_CYCLES);
    fillTicks = clock.cycles(Key.CONSTANT_FILL_CYCLES);
    uniformFillTicks = clock.cycles(Key.CONSTANT_UNIFORM_FILL_CYCLES);
    uniformMissLatency = clock.cycles(Key.CONSTANT_UNIFORM_MISS_CYCLES);
    long refillTicks = uniformFillTicks * uniformLines * uniformCaches.length;
    uniformShareTicks =
        Math.round(refillTicks * clock.gpu().real(Key.CONSTANT_UNIFORM_SHARE_ROUNDS));
    hitLatency = clock.cycles(Key.CONSTANT_LATENCY_CYCLES);
    missLatency = clock.cycles(Key.CONSTANT_MISS_CYCLES);
    coldLatency = clock.cycles(Key.L2_LATENCY_CYCLES) + clock.ns(Key.DRAM_LATENCY_NS);
  }

  /**
   * Turns that never miss, such as loads of the kernel's parameters. Returns when they are done.
   */
  public long pass(int turns, long now) {
    return lookup.take(now, now, turns * addressTicks) + turns * addressTicks;
  }

  /**
   * Returns when every lane has its value. Until a line's fill arrives, every load of it misses
   * too, and takes its own turn at the next level.
   */
  public long read(CoalescedAccess access, long base, long[] counts, long now, long time) {
    long ticks = addressTicks * access.segments;
    long start = lookup.take(now, time, ticks);
    long ready = start + ticks - addressTicks + hitLatency;
    int misses = 0;
    long previous = -1;
    for (int index = 0; index < access.segments; index++) {
      long line = lineOf(base + access.segmentOffset(index));
      if (line == previous) {
        continue;
      }
      int slot = cache.use(line, false);
      if (cache.valid(slot) == 0 || cache.metadata(slot) > start) {
        misses++;
        long filled = fetch(line, fillTicks, now, start) + missLatency;
        cache.setMetadata(slot, cache.valid(slot) == 0 ? filled : cache.metadata(slot));
        cache.validate(slot, 1);
        ready = Math.max(ready, filled);
      }
      previous = line;
    }
    counts[Tally.REQUESTS] += access.segments;
    counts[Tally.HITS] += access.segments - misses;
    return ready;
  }

  /** Returns when the warp in a slot has the value. */
  public long readUniform(int warpSlot, long address, long now, long time) {
    SectoredCache lines = uniformCaches[warpSlot % uniformCaches.length];
    int slot = lines.use(lineOf(address), false);
    // A fill can be shared unless so many are ahead of it that its place will have been taken.

    if (lines.metadata(slot) - time > uniformShareTicks) {
      return fetch(lineOf(address), uniformFillTicks, now, time) + uniformMissLatency;
    }
    if (lines.valid(slot) == 0) {
      lines.setMetadata(
          slot, fetch(lineOf(address), uniformFillTicks, now, time) + uniformMissLatency);
      lines.validate(slot, 1);
    }
    return Math.max(time, lines.metadata(slot));
  }

  /** When the turns booked so far are over. */
  public long freeAt() {
    return lookup.freeAt();
  }

  public long lookupBusyTicks() {
    return lookup.busyTicks();
  }

  public long fillBusyTicks() {
    return fill.busyTicks();
  }

  /** Returns when the next level starts to supply a line. */
  private long fetch(long line, long ticks, long now, long time) {
    long start = fill.take(now, time, ticks);
    int piece = (int) (line >> (PIECE_SHIFT - LINE_SHIFT)) & (PIECES - 1);
    if (fetchedAt[piece] == 0) {
      fetchedAt[piece] = start + coldLatency;
    }
    return Math.max(start, fetchedAt[piece]);
  }

  private static long lineOf(long address) {
    return Math.max(0, address) >> LINE_SHIFT;
  }
}
