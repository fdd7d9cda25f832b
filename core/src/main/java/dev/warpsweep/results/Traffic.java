package dev.warpsweep.results;

import dev.warpsweep.model.Counter;
import java.util.List;

/** Sums of counters that say how hard a run works one part of the memory system. */
public enum Traffic {
  GLOBAL_SECTORS(
      "global sectors",
      Counter.GLOBAL_LOAD_SECTORS,
      Counter.GLOBAL_STORE_SECTORS,
      Counter.GLOBAL_ATOMIC_SECTORS),
  LOCAL_SECTORS("local sectors", Counter.LOCAL_LOAD_SECTORS, Counter.LOCAL_STORE_SECTORS),
  SHARED_WAVEFRONTS("shared wavefronts", Counter.SHARED_WAVEFRONTS),
  TEXTURE_REQUESTS("texture requests", Counter.TEXTURE_REQUESTS),
  CONSTANT_REQUESTS("constant requests", Counter.CONSTANT_REQUESTS),
  ATOMIC_SECTORS("atomic sectors", Counter.GLOBAL_ATOMIC_SECTORS),
  TMA_SECTORS(
      "TMA sectors",
      Counter.TMA_LOAD_SECTORS,
      Counter.TMA_STORE_SECTORS,
      Counter.TMA_REDUCE_SECTORS),
  CLUSTER_SECTORS(
      "sectors between blocks",
      Counter.CLUSTER_LOAD_SECTORS,
      Counter.CLUSTER_STORE_SECTORS,
      Counter.CLUSTER_ATOMIC_SECTORS),
  L2_SECTORS("L2 sectors", Counter.L2_READ_SECTORS, Counter.L2_WRITE_SECTORS),
  DRAM_SECTORS("DRAM sectors", Counter.DRAM_READ_SECTORS, Counter.DRAM_WRITE_SECTORS),
  HOST_SECTORS("sectors over the host bus", Counter.HOST_SECTORS);

  public static final int SECTOR_BYTES = 32;

  private final String phrase;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
  private final List<Counter> counters;

  Traffic(String phrase, Counter... counters) {
    this.phrase = phrase;
    this.counters = List.of(counters);
  }

  public String phrase() {
    return phrase;
  }

  public long of(Run run) {
    return counters.stream().mapToLong(run::total).sum();
  }

  public long of(LineCost line) {
    return counters.stream().mapToLong(line::get).sum();
  }

  public long of(ResultRow row) {
    return counters.stream().mapToLong(row::get).sum();
  }
}
