package dev.warpsweep.validate;

import java.util.List;
import java.util.stream.Stream;

/** One way to say how far a prediction is from its measurement. Each is NaN if not measured. */
enum Score {
  TIME("time %"),
  COUNTERS("counters off %"),
  INSTRUCTIONS("instructions %"),
  L1_HITS("L1 hit pts"),
  TEXTURE("texture %"),
  L2_TRAFFIC("L2 traffic %"),
  L2_HITS("L2 hit pts"),
  DRAM("DRAM %");

  /** Less traffic than this is mostly instruction fetches and the profiler's own. */
  private static final double FLOOR_SECTORS = 1 << 16;

  /** Those that follow from addresses and launch alone, and so should be exact. */
  private static final List<String> EXACT =
      List.of(
          "registers",
          "shared_load_requests",
          "shared_store_requests",
          "shared_atomic_requests",
          "shared_matrix_load_requests",
          "shared_wavefronts_by_address",
          "texture_requests",
          "global_load_requests",
          "global_load_sectors",
          "global_store_requests",
          "global_store_sectors",
          "local_load_requests",
          "local_load_sectors",
          "local_store_requests",
          "local_store_sectors",
          "global_atomic_requests",
          "global_atomic_sectors",
          "tma_load_sectors",
          "tma_store_sectors",
          "tma_reduce_sectors",
          "gmma_instructions",
          "cluster_load_sectors",
          "cluster_store_sectors",
          "cluster_atomic_sectors",
          "blocks_per_sm");

  private static final String[] L1_READS = {
    "global_load_sectors", "local_load_sectors", "texture_sectors"
  };
  private static final String[] L1_READ_HITS = {
    "global_load_l1_hit_sectors", "local_load_l1_hit_sectors", "texture_l1_hit_sectors"
  };

  /** Every column that some score reads. */
  static final List<String> COLUMNS =
      Stream.of(
              EXACT,
              List.of(L1_READS),
              List.of(L1_READ_HITS),
              Pair.PARTS,
              List.of(
                  "time_ns",
                  "warp_instructions",
                  "l2_read_sectors",
                  "l2_write_sectors",
                  "l2_read_hit_sectors",
                  "dram_read_sectors",
                  "dram_write_sectors"))
          .flatMap(List::stream)
          .toList();

  final String heading;

  Score(String heading) {
    this.heading = heading;
  }

  double of(Pair pair) {
    return switch (this) {
      case TIME -> relative(pair, 1, "time_ns");
      case COUNTERS ->
          EXACT.stream()
              .filter(column -> pair.measured(column) + pair.predicted(column) > 0)
              .mapToDouble(column -> isOff(pair, column) ? 100 : 0)
              .average()
              .orElse(Double.NaN);
      case INSTRUCTIONS -> relative(pair, 1, "warp_instructions");
      case L1_HITS -> gap(pair, L1_READ_HITS, L1_READS);
      case TEXTURE ->
          pair.measured("texture_sectors") > 0 ? relative(pair, 1, "texture_sectors") : Double.NaN;
      case L2_TRAFFIC -> relative(pair, FLOOR_SECTORS, "l2_read_sectors", "l2_write_sectors");
      case L2_HITS ->
          gap(pair, new String[] {"l2_read_hit_sectors"}, new String[] {"l2_read_sectors"});
      case DRAM -> relative(pair, FLOOR_SECTORS, "dram_read_sectors", "dram_write_sectors");
    };
  }

  /** The exact counters that are more than 1 % off. */
  static List<String> offCounters(Pair pair) {
    return EXACT.stream().filter(column -> isOff(pair, column)).toList();
  }

  private static boolean isOff(Pair pair, String column) {
    return Math.abs(pair.predicted(column) - pair.measured(column)) > 0.01 * pair.measured(column);
  }

  private static double relative(Pair pair, double floor, String... columns) {
    double error =
        Stream.of(columns)
            .mapToDouble(column -> Math.abs(pair.predicted(column) - pair.measured(column)))
            .sum();
    return 100 * error / Math.max(pair.measured(columns), floor);
  }

  private static double gap(Pair pair, String[] hits, String[] sectors) {
    double measured = Math.min(1, pair.measured(hits) / pair.measured(sectors));
    double predicted = pair.predicted(hits) / Math.max(1, pair.predicted(sectors));
    return pair.measured(sectors) < FLOOR_SECTORS
        ? Double.NaN
        : 100 * Math.abs(predicted - measured);
  }
}
