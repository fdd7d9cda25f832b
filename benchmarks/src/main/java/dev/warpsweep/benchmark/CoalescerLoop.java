package dev.warpsweep.benchmark;

import dev.warpsweep.model.l1.Coalescer;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.LanePattern;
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

/** Coalescing of warp requests. */
@State(Scope.Thread)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class CoalescerLoop {
  private static final int REQUESTS = 1 << 14;

  /** A regular kernel has a few lane patterns; a gather has a new one for each request. */
  @Param({"4", "16384"})
  public int distinctPatterns;

  private final Coalescer coalescer = new Coalescer(128);
  private final LanePattern[] patterns = new LanePattern[REQUESTS];
  private int next;

  @Setup
  public void build() {
    SplittableRandom random = new SplittableRandom(0);
    Arrays.setAll(
        patterns,
        index ->
            index < distinctPatterns
                ? LanePattern.of(
                    -1, random.longs(LanePattern.LANES, 0, 1 << 16).map(word -> 4 * word).toArray())
                : patterns[index % distinctPatterns]);
  }

  @Benchmark
  public int coalesce() {
    return coalescer.global(patterns[next++ & REQUESTS - 1], Buffer.FIRST_BASE, 4).sectors();
  }
}
