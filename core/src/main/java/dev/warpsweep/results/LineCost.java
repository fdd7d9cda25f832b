package dev.warpsweep.results;

import dev.warpsweep.model.Counter;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.SourceLine;
import dev.warpsweep.trace.Space;
import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What one kind of access on one source line costs. Most counters are zero for any one kind, so
 * only the others are kept.
 *
 * @param counters the ordinals of those {@link Counter}s, in rising order
 */
public record LineCost(
    String file,
    int line,
    Space space,
    Access access,
    Site.Origin origin,
    int[] counters,
    long[] values)
    implements Serializable {

  static LineCost of(
      SourceLine source, Space space, Access access, Site.Origin origin, long[] all) {
    int[] kept = IntStream.range(0, all.length).filter(counter -> all[counter] != 0).toArray();
    long[] values = IntStream.of(kept).mapToLong(counter -> all[counter]).toArray();
    return new LineCost(source.file(), source.line(), space, access, origin, kept, values);
  }

  /** 0 for a counter that is not {@link #known}. */
  public long get(Counter counter) {
    long value = stored(counter);
    return value == ResultRow.UNKNOWN ? 0 : value;
  }

  /** Null if the results were stored before the counter existed. */
  public @Nullable Long known(Counter counter) {
    return stored(counter) == ResultRow.UNKNOWN ? null : stored(counter);
  }

  private long stored(Counter counter) {
    int index = Arrays.binarySearch(counters, counter.ordinal());
    return index < 0 ? 0 : values[index];
  }

  /** Such as {@code global load} or {@code spill store}. */
  public String kind() {
    if (space == Space.OPERAND) {
      boolean multiplies = get(Counter.GMMA_INSTRUCTIONS) + get(Counter.GMMA_WAIT_CYCLES) > 0;
      boolean isBarrier = get(Counter.COPY_WAIT_CYCLES) + get(Counter.MBARRIER_WAIT_CYCLES) > 0;
      return multiplies ? "wgmma" : isBarrier ? "mbarrier" : "cluster";
    }
    return ResultTables.label(origin == Site.Origin.SPILL ? origin : space)
        + " "
        + ResultTables.label(access).replace('_', ' ');
  }

  /**
   * What its requests come to: wavefronts if shared or wgmma, addresses if constant, and else
   * sectors.
   */
  public long work() {
    return switch (space) {
      case GLOBAL ->
          get(Counter.GLOBAL_LOAD_SECTORS)
              + get(Counter.GLOBAL_STORE_SECTORS)
              + get(Counter.GLOBAL_ATOMIC_SECTORS)
              + get(Counter.TMA_LOAD_SECTORS)
              + get(Counter.TMA_STORE_SECTORS)
              + get(Counter.TMA_REDUCE_SECTORS);
      case LOCAL -> get(Counter.LOCAL_LOAD_SECTORS) + get(Counter.LOCAL_STORE_SECTORS);
      case SHARED, OPERAND -> get(Counter.SHARED_WAVEFRONTS);
      case CONSTANT -> get(Counter.CONSTANT_REQUESTS);
      case TEXTURE -> get(Counter.TEXTURE_SECTORS);
    };
  }

  public SourceLine source() {
    return new SourceLine(file, line);
  }

  /** Whether a site's counters are among those summed here. */
  public boolean covers(Site site) {
    return site.space() == space
        && site.access() == access
        && site.origin() == origin
        && site.source().equals(source());
  }
}
