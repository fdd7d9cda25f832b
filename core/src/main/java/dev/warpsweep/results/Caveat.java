package dev.warpsweep.results;

import dev.warpsweep.arch.Key;
import dev.warpsweep.model.Bottleneck;
import dev.warpsweep.model.Counter;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Space;
import java.util.List;
import java.util.stream.Stream;

/** A mechanism whose time the model is known to miss by a fifth or more: see docs/trust.md. */
public enum Caveat {
  STACKS_BEYOND_L1("spills or local arrays that overflow L1", 30),
  NEAR_L2_CAPACITY("a table that only just fits in L2, or just does not", 20),
  PARTIAL_WRITES("many writes to parts of sectors", 30),
  NARROW_UPDATES("updates in place to parts of lines", 40),
  ATOMICS_BEYOND_L2("atomics that miss L2", 40),
  CROWDED_ATOMICS("atomics on a few lines", 20),
  CONSTANT_CACHES("the speed of the caches of constants and code", 40),
  JUST_OVER_A_WAVE("a grid of just over one wave", 20),
  EARLY_EXITS("blocks most of whose warps end early", 40),
  HOST_MEMORY("mapped or managed memory", 50),
  NARROW_ROWS("TMA rows of a sector or less", 40),
  ZERO_FILL("TMA boxes out of bounds", 30),
  REDUCTIONS("TMA reductions", 30),
  MAPS_MADE_IN_KERNEL("tensor maps made in the kernel", 30),
  CLUSTER_ATOMICS("atomics on other blocks' shared memory", 20),
  POLLING("blocks that poll for one another's writes", 40),
  CLOCK_LOOPS("a loop that a clock steers", 100);

  /** A smaller share of the sectors that SMs move is unlikely to decide the time. */
  private static final double LEAST_SHARE = 0.1;

  /** A unit that is this busy would be the limit if its work took a third longer. */
  private static final double NEARLY_THE_LIMIT_PCT = 75;

  private final String phrase;
  private final double missPct;

  Caveat(String phrase, double missPct) {
    this.phrase = phrase;
    this.missPct = missPct;
  }

  /** What a launch "leans on". */
  public String phrase() {
    return phrase;
  }

  /** The doubt that it adds to a launch's time. */
  double missPct() {
    return missPct;
  }

  /** Those that a launch leans on, going by its own counters. */
  static List<Caveat> of(ResultRow row, Hardware gpu) {
    return Stream.of(values()).filter(caveat -> row.ok() && caveat.appliesTo(row, gpu)).toList();
  }

  private boolean appliesTo(ResultRow row, Hardware gpu) {
    return switch (this) {
      case STACKS_BEYOND_L1 -> stacksOverflow(row);
      case NEAR_L2_CAPACITY ->
          limitedBy(row, Bottleneck.L2, Bottleneck.DRAM, Bottleneck.LATENCY)
              && rereadsAboutAllOfL2(row, gpu);
      case PARTIAL_WRITES ->
          limitedBy(row, Bottleneck.L2, Bottleneck.CROSSBAR) && mostlyWritesParts(row);
      case NARROW_UPDATES ->
          (limitedBy(row, Bottleneck.L2, Bottleneck.DRAM, Bottleneck.LATENCY)
                  || row.get(Figure.L2_BUSY_PCT) >= NEARLY_THE_LIMIT_PCT)
              && updatesPartsOfLines(row);
      case ATOMICS_BEYOND_L2 ->
          limitedBy(row, Bottleneck.L2, Bottleneck.DRAM) && atomicsMissL2(row);
      case CROWDED_ATOMICS -> limitedBy(row, Bottleneck.ATOMICS);
      case CONSTANT_CACHES -> limitedBy(row, Bottleneck.CONSTANT);
      case JUST_OVER_A_WAVE ->
          !limitedBy(row, Bottleneck.KERNEL_LAUNCH, Bottleneck.BLOCK_LAUNCH, Bottleneck.DRAM)
              && justOverAWave(row, gpu);
      case EARLY_EXITS -> limitedBy(row, Bottleneck.LATENCY) && holdsEndedWarps(row, gpu);
      case HOST_MEMORY -> row.get(Counter.HOST_SECTORS) > 0;
      case NARROW_ROWS -> matters(row, narrowRowSectors(row));
      case ZERO_FILL -> matters(row, row.get(Counter.TMA_ZERO_SECTORS));
      case REDUCTIONS -> matters(row, row.get(Counter.TMA_REDUCE_SECTORS));
      case MAPS_MADE_IN_KERNEL -> row.get(Figure.TENSOR_MAP_FENCES) > 0;
      case CLOCK_LOOPS -> row.get(Figure.CLOCK_READS) > 0;
      case POLLING -> row.get(Figure.GLOBAL_POLLS) > 0;
      case CLUSTER_ATOMICS -> matters(row, row.get(Counter.CLUSTER_ATOMIC_SECTORS));
    };
  }

  private static boolean limitedBy(ResultRow row, Bottleneck... units) {
    return Stream.of(units).anyMatch(unit -> unit.label().equals(row.bottleneck()));
  }

  /** A fifth of the local loads miss L1, and they are a fifth of all that L1 fetches. */
  private static boolean stacksOverflow(ResultRow row) {
    long loads = row.get(Counter.LOCAL_LOAD_SECTORS);
    long misses = loads - row.get(Counter.LOCAL_LOAD_L1_HIT_SECTORS);
    return 5 * misses > Math.max(loads, row.get(Counter.L1_FILL_SECTORS));
  }

  /** Whether hits turn on the real hash and policy, because what is read again about fills L2. */
  private static boolean rereadsAboutAllOfL2(ResultRow row, Hardware gpu) {
    double rereadBytes = 0;
    for (BufferUse use : row.buffers()) {
      long bytes = use.readSectors() > 0 ? use.readSectors() * Traffic.SECTOR_BYTES : use.bytes();
      if (use.traffic().l2ReadSectors() * Traffic.SECTOR_BYTES >= 3 * bytes) {
        rereadBytes += (double) bytes;
      }
    }
    double share = rereadBytes / (gpu.number(Key.L2_SIZE_MIB) * (1 << 20));
    // Each partition keeps its own copy of what all SMs read.
    return share > 0.8 / gpu.number(Key.L2_PARTITIONS) && share < 1.25;
  }

  /** Half of L2's sectors come from stores that fill half of each sector or less. */
  private static boolean mostlyWritesParts(ResultRow row) {
    long written =
        Stream.of(row.lines())
            .filter(line -> line.space() == Space.GLOBAL || line.space() == Space.LOCAL)
            .filter(line -> line.access() == Access.STORE && line.work() >= 2 * row.idealWork(line))
            .mapToLong(line -> line.get(Counter.L2_WRITE_SECTORS))
            .sum();
    return 2 * written > Traffic.L2_SECTORS.of(row);
  }

  /**
   * Buffers that are both fetched and written make half of DRAM's traffic, and a write to L2 has
   * three sectors or fewer on average. Such writes meet the fills of their neighbours' parts.
   * Single sectors have most neighbours, so for them a quarter of the traffic is enough.
   */
  private static boolean updatesPartsOfLines(ResultRow row) {
    long updated =
        Stream.of(row.buffers())
            .map(BufferUse::traffic)
            .mapToLong(buffer -> 2 * Math.min(buffer.dramReadSectors(), buffer.dramWriteSectors()))
            .sum();
    long writes = row.get(Counter.L2_WRITE_REQUESTS);
    double sectorsPerWrite = (double) row.get(Counter.L2_WRITE_SECTORS) / (double) writes;
    return writes > 0
        && sectorsPerWrite <= 3
        && (sectorsPerWrite < 1.25 ? 4 : 2) * updated > Traffic.DRAM_SECTORS.of(row);
  }

  /** Atomics make half of DRAM's traffic, which is at least a tenth of their own sectors. */
  private static boolean atomicsMissL2(ResultRow row) {
    long moved =
        Stream.of(row.lines())
            .filter(line -> line.get(Counter.GLOBAL_ATOMIC_SECTORS) > 0)
            .mapToLong(
                line -> line.get(Counter.DRAM_READ_SECTORS) + line.get(Counter.DRAM_WRITE_SECTORS))
            .sum();
    return 2 * moved > Traffic.DRAM_SECTORS.of(row)
        && 10 * moved > row.get(Counter.GLOBAL_ATOMIC_SECTORS);
  }

  /**
   * The time then turns on which SMs take the few blocks that are left, if one can take several.
   */
  private static boolean justOverAWave(ResultRow row, Hardware gpu) {
    return row.get(Figure.BLOCKS_PER_SM) > 1 && waves(row, gpu) > 1 && waves(row, gpu) <= 1.2;
  }

  /**
   * Two thirds of the resident blocks' warps have ended, and only their slots or registers keep
   * more blocks out. A GPU can give those to new blocks, and the model does not.
   */
  private static boolean holdsEndedWarps(ResultRow row, Hardware gpu) {
    double blocksPerSm = row.get(Figure.BLOCKS_PER_SM);
    double heldWarps = blocksPerSm * Math.ceil((double) row.blockThreads() / LanePattern.LANES);
    double liveWarps = row.get(Figure.ACHIEVED_OCCUPANCY_PCT) / 100 * gpu.number(Key.SM_MAX_WARPS);
    return waves(row, gpu) > 2
        && 3 * liveWarps < heldWarps
        && blocksPerSm < Math.min(row.get(Figure.LIMIT_BLOCKS), row.get(Figure.LIMIT_SHARED));
  }

  private static double waves(ResultRow row, Hardware gpu) {
    return row.gridBlocks() / (row.get(Figure.BLOCKS_PER_SM) * gpu.number(Key.SM_COUNT));
  }

  private static long narrowRowSectors(ResultRow row) {
    return Stream.of(row.lines())
        .filter(line -> line.access() == Access.BULK_LOAD || line.access() == Access.BULK_STORE)
        .filter(line -> line.work() < 1.5 * (double) row.requests(line))
        .mapToLong(LineCost::work)
        .sum();
  }

  private static boolean matters(ResultRow row, long sectors) {
    long all =
        Traffic.GLOBAL_SECTORS.of(row)
            + Traffic.TMA_SECTORS.of(row)
            + Traffic.CLUSTER_SECTORS.of(row);
    return (double) sectors > LEAST_SHARE * (double) all;
  }
}
