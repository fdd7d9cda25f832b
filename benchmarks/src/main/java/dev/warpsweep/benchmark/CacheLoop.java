package dev.warpsweep.benchmark;

import dev.warpsweep.cache.Replacement;
import dev.warpsweep.cache.SectoredCache;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Look-ups in an L1 of 256 KiB and, on a miss, in an L2 of 32 MiB. */
@State(Scope.Thread)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class CacheLoop {
  private static final int LOOK_UPS = 1 << 20;

  @Param({"LRU", "SRRIP"})
  public Replacement replacement = Replacement.LRU;

  /** Lines are drawn at random from an array that fits the L1, the L2, or neither. */
  @Param({"128", "16384", "1048576"})
  public int arrayKib;

  private final long[] lines = new long[LOOK_UPS];
  private final SectoredCache[] levels = new SectoredCache[2];
  private int next;

  @Setup
  public void build() {
    SplittableRandom random = new SplittableRandom(0);
    Arrays.setAll(lines, unused -> random.nextLong(arrayKib * 8L));
    levels[0] = new SectoredCache(128, 16, replacement);
    levels[1] = new SectoredCache(16384, 16, replacement);
  }

  @Benchmark
  public boolean lookUp() {
    long line = lines[next++ & LOOK_UPS - 1];
    for (SectoredCache cache : levels) {
      if (cache.use(line, false) != 0) {
        return true;
      }
      cache.validate(0xf);
    }
    return false;
  }
}
