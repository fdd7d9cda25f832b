package dev.warpsweep.export;

import dev.warpsweep.io.parquet.Schema;
import dev.warpsweep.model.CacheState;
import dev.warpsweep.model.common.ReplayListener;
import dev.warpsweep.results.ResultTables;
import dev.warpsweep.results.Traffic;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Space;
import dev.warpsweep.trace.Trace;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reuse distances of global sectors in each SM's L1, and of all that reaches L2. */
final class Reuse implements ReplayListener {
  /** Past this many sectors, only a share is followed, chosen by address (Waldspurger's SHARDS). */
  private static final double MOST_SECTORS = 1 << 20;

  /**
   * A bin's accesses would hit in {@code capacityBytes}, and not in the capacity of the bin before.
   */
  record Bin(
      String runKey,
      String cache,
      @Nullable Long capacityBytes,
      long accesses,
      double missRatio,
      double followed) {}

  /** One cache's distances. Bins are four to a doubling. */
  private static final class Histogram {
    final int sampleShift;
    final Map<Integer, ReuseStack> stacks = new HashMap<>();
    final TreeMap<Long, Long> bins = new TreeMap<>();
    long firstUses;

    Histogram(double sectors) {
      sampleShift = (int) Math.max(0, Math.ceil(Math.log(sectors / MOST_SECTORS) / Math.log(2)));
    }

    void use(int cache, long sector) {
      if (Long.numberOfLeadingZeros((sector + 1) * 0x9e3779b97f4a7c15L) >= sampleShift) {
        long distance = stacks.computeIfAbsent(cache, unused -> new ReuseStack()).use(sector);
        if (distance == ReuseStack.FIRST_USE) {
          firstUses++;
        } else {
          long step = Math.max(1, Long.highestOneBit(distance) / 4);
          bins.merge(((distance / step + 1) * step) << sampleShift, 1L, Long::sum);
        }
      }
    }

    void drain(String runKey, String cache, Consumer<Bin> out) {
      long all = firstUses + bins.values().stream().mapToLong(Long::longValue).sum();
      long misses = all;
      double followed = 1.0 / (1L << sampleShift);
      for (Map.Entry<Long, Long> bin : bins.entrySet()) {
        misses -= bin.getValue();
        out.accept(
            new Bin(
                runKey,
                cache,
                bin.getKey() * Traffic.SECTOR_BYTES,
                bin.getValue() << sampleShift,
                misses / (double) all,
                followed));
      }
      if (firstUses > 0) {
        out.accept(
            new Bin(
                runKey, cache, null, firstUses << sampleShift, misses / (double) all, followed));
      }
      clear();
    }

    void clear() {
      bins.clear();
      firstUses = 0;
    }
  }

  private final Trace trace;
  private final List<String> runKeys;
  private final Consumer<Bin> out;
  private final CacheState caches;
  private final Histogram l1;
  private final Histogram l2;
  private final long[] sectors = new long[LanePattern.LANES];
  private int launch;

  /** {@code accesses} bounds the distinct sectors, as the buffers' size does. */
  Reuse(
      Trace trace,
      List<String> runKeys,
      CacheState caches,
      int sms,
      long accesses,
      Consumer<Bin> out) {
    this.trace = trace;
    this.runKeys = runKeys;
    this.out = out;
    this.caches = caches;
    double footprint =
        trace.manifest().buffers().stream().mapToDouble(Buffer::bytes).sum() / Traffic.SECTOR_BYTES;
    l1 = new Histogram(Math.min((double) accesses, sms * footprint));
    l2 = new Histogram(Math.min((double) accesses, footprint));
  }

  static Schema<Bin> schema() {
    return new Schema<Bin>()
        .text(ResultTables.RUN_KEY, ResultTables.RUN_KEY_MEANING, Bin::runKey)
        .text(
            "cache",
            "l1: the global accesses of each SM, summed; l2: all that SMs ask of L2",
            Bin::cache)
        .whole(
            "capacity_bytes",
            "bytes",
            "The size of a fully associative LRU cache of 32-byte sectors; empty for first uses",
            Bin::capacityBytes)
        .whole(
            "accesses",
            "sectors",
            "Those that hit at this size and miss at the size before",
            Bin::accesses)
        .real(
            "miss_ratio",
            "fraction",
            "The share of all accesses that miss at this size",
            Bin::missRatio)
        .real(
            "followed_fraction",
            "fraction",
            "The share of sectors that was followed; the rest is scaled up",
            Bin::followed);
  }

  @Override
  public void request(
      int index,
      long cycle,
      int sm,
      long block,
      int warp,
      int site,
      LanePattern pattern,
      long base,
      Level level) {
    moveTo(index);
    Site access = trace.code(index).sites().get(site);
    if (access.space() == Space.GLOBAL && !access.access().isBulk()) {
      int lanes = pattern.activeLanes();
      for (int rank = 0; rank < lanes; rank++) {
        sectors[rank] = (base + pattern.offsetOfRank(rank)) / Traffic.SECTOR_BYTES;
      }
      Arrays.sort(sectors, 0, lanes);
      for (int rank = 0; rank < lanes; rank++) {
        if (rank == 0 || sectors[rank] != sectors[rank - 1]) {
          l1.use(sm, sectors[rank]);
        }
      }
    }
  }

  @Override
  public void l2Request(
      int index,
      long cycle,
      int sm,
      int slice,
      int site,
      long lineAddress,
      int mask,
      boolean write,
      Level level) {
    moveTo(index);
    useInL2(lineAddress, mask);
  }

  /** Hears an earlier run of the trace, whose accesses are remembered and not counted. */
  ReplayListener warmUp() {
    return new ReplayListener() {
      @Override
      public void l2Request(
          int index,
          long cycle,
          int sm,
          int slice,
          int site,
          long lineAddress,
          int mask,
          boolean write,
          Level level) {
        useInL2(lineAddress, mask);
        l2.clear();
      }
    };
  }

  private void useInL2(long lineAddress, int mask) {
    for (int waiting = mask; waiting != 0; waiting &= waiting - 1) {
      l2.use(0, lineAddress / Traffic.SECTOR_BYTES + Integer.numberOfTrailingZeros(waiting));
    }
  }

  /** Ends the current launch. As in the hardware, L1 forgets it, and L2 only if it is flushed. */
  void moveTo(int next) {
    if (next != launch) {
      String key = runKeys.get(launch);
      Consumer<Bin> wanted = key.isEmpty() ? bin -> {} : out;
      l1.drain(key, "l1", wanted);
      l2.drain(key, "l2", wanted);
      l1.stacks.clear();
      if (caches == CacheState.FLUSHED) {
        l2.stacks.clear();
      }
      launch = next;
    }
  }
}
