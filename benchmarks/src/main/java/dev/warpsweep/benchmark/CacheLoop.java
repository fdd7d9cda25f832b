package dev.warpsweep.benchmark;

import dev.warpsweep.cache.Replacement;
import dev.warpsweep.cache.SectoredCache;
import dev.warpsweep.cache.Spread;
import java.util.concurrent.TimeUnit;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * Loads of 32 bytes through an L1 of 256 KiB and an L2 of 50 MiB, both 16-way LRU and cold at the
 * start. As in a replay, L2 takes the misses a batch at a time.
 */
@State(Scope.Thread)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class CacheLoop {
  private static final int LOADS = 20_000_000;
  private static final int BATCH = 128;
  private static final int WHOLE_LINE = 0xf;

  /** The order of the addresses. */
  public enum Loads {
    SEQUENCE(load -> 32L * load),
    /** A naive multiply of side 1024, in blocks of 16 by 16: two sectors of A, and two of B. */
    MATMUL(CacheLoop::matmul),
    /** Over 256 MiB. */
    RANDOM(load -> 32L * Spread.below(load, 1 << 23));

    @SuppressWarnings("ImmutableEnumChecker") // These functions hold no state.
    private final IntToLongFunction address;

    Loads(IntToLongFunction address) {
      this.address = address;
    }
  }

  @Param public Loads loads = Loads.SEQUENCE;

  private long[] addresses = {};
  private final long[] missed = new long[BATCH];
  private final long[] places = new long[BATCH];

  /** A sum of what was read only to have the host fetch it, kept so that the reads are. */
  long fetched;

  @Setup
  public void build() {
    addresses = IntStream.range(0, LOADS).mapToLong(loads.address).toArray();
  }

  /** Returns how many loads miss in both caches. */
  @Benchmark
  @OperationsPerInvocation(LOADS)
  public int load() {
    SectoredCache l1 = new SectoredCache(128, 16, Replacement.LRU);
    SectoredCache l2 = new SectoredCache(25_600, 16, Replacement.LRU);
    int misses = 0;
    for (int first = 0; first < LOADS; first += BATCH) {
      misses += throughL2(l2, throughL1(l1, first));
    }
    return misses;
  }

  private int throughL1(SectoredCache l1, int first) {
    int count = 0;
    for (int load = first; load < first + BATCH; load++) {
      long line = addresses[load] >> 7;
      int slot = l1.use(line, false);
      if (l1.valid(slot) == 0) {
        l1.validate(slot, WHOLE_LINE);
        missed[count++] = line;
      }
    }
    return count;
  }

  private int throughL2(SectoredCache l2, int count) {
    for (int at = 0; at < count; at++) {
      places[at] = l2.placeOf(missed[at]);
    }
    for (int at = 0; at < count; at++) {
      fetched += l2.prefetchHost(places[at]);
    }
    for (int at = 0; at < count; at++) {
      fetched += l2.prefetchHostEntry(places[at]);
    }
    int misses = 0;
    for (int at = 0; at < count; at++) {
      int slot = l2.find(places[at], missed[at]);
      if (slot == SectoredCache.ABSENT) {
        slot = l2.victim(places[at]);
        l2.replace(slot, places[at], missed[at], false);
        l2.validate(slot, WHOLE_LINE);
        misses++;
      } else {
        l2.touch(slot);
      }
    }
    return misses;
  }

  private static long matmul(int load) {
    int sector = load & 3;
    int warp = load >> 2 & 7;
    int k = load >> 5 & 1023;
    int block = load >> 15;
    return sector < 2
        ? 4L * ((block / 64 * 16 + 2 * warp + sector) * 1024 + k)
        : 4L * ((1 << 20) + k * 1024 + block % 64 * 16 + 8 * (sector - 2));
  }
}
