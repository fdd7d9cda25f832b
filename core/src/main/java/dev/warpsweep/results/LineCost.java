package dev.warpsweep.results;

import dev.warpsweep.model.Counter;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.SourceLine;
import dev.warpsweep.trace.Space;
import java.io.Serializable;
import java.util.Objects;

/**
 * What one kind of access on one source line costs. Most counters are zero for any one kind, so
 * only the others are kept.
 *
 * @param present a bit for each {@link Counter} that has an entry in {@code values}
 */
public record LineCost(
    String file,
    int line,
    Space space,
    Access access,
    Site.Origin origin,
    long present,
    long[] values)
    implements Serializable {

  static LineCost of(
      SourceLine source, Space space, Access access, Site.Origin origin, long[] counters) {
    long present = 0;
    for (int counter = 0; counter < counters.length; counter++) {
      present |= counters[counter] == 0 ? 0 : 1L << Objects.checkIndex(counter, Long.SIZE);
    }
    long[] values = new long[Long.bitCount(present)];
    int filled = 0;
    for (long waiting = present; waiting != 0; waiting &= waiting - 1) {
      values[filled++] = counters[Long.numberOfTrailingZeros(waiting)];
    }
    return new LineCost(source.file(), source.line(), space, access, origin, present, values);
  }

  public long get(Counter counter) {
    long bit = 1L << counter.ordinal();
    return (present & bit) == 0 ? 0 : values[Long.bitCount(present & (bit - 1))];
  }

  /** Such as {@code global load} or {@code spill store}. */
  public String kind() {
    return ResultTables.label(origin == Site.Origin.SPILL ? origin : space)
        + " "
        + ResultTables.label(access).replace('_', ' ');
  }

  /** What its requests come to: wavefronts if shared, addresses if constant, and else sectors. */
  public long work() {
    return switch (space) {
      case GLOBAL ->
          get(Counter.GLOBAL_LOAD_SECTORS)
              + get(Counter.GLOBAL_STORE_SECTORS)
              + get(Counter.GLOBAL_ATOMIC_SECTORS);
      case LOCAL -> get(Counter.LOCAL_LOAD_SECTORS) + get(Counter.LOCAL_STORE_SECTORS);
      case SHARED -> get(Counter.SHARED_WAVEFRONTS);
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
