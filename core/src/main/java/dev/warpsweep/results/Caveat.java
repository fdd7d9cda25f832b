package dev.warpsweep.results;

import dev.warpsweep.model.Counter;
import dev.warpsweep.trace.Access;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A mechanism whose time the model is known to miss by a fifth or more: see docs/accuracy.md. */
public enum Caveat {
  NARROW_ROWS("TMA rows of a sector or less"),
  ZERO_FILL("TMA boxes out of bounds"),
  REDUCTIONS("TMA reductions"),
  MAPS_MADE_IN_KERNEL("tensor maps made in the kernel"),
  CLUSTER_ATOMICS("atomics on other blocks' shared memory"),
  POLLING("blocks that poll for one another's writes");

  /** A smaller share of the sectors that SMs move is unlikely to decide the time. */
  private static final double LEAST_SHARE = 0.1;

  private final String phrase;

  Caveat(String phrase) {
    this.phrase = phrase;
  }

  /** Those that a row leans on, in words; empty if there are none. */
  public static String of(ResultRow row) {
    return Stream.of(values())
        .filter(caveat -> row.ok() && caveat.appliesTo(row))
        .map(caveat -> caveat.phrase)
        .collect(Collectors.joining("; "));
  }

  private boolean appliesTo(ResultRow row) {
    return switch (this) {
      case NARROW_ROWS ->
          matters(
              row,
              Stream.of(row.lines())
                  .filter(
                      line ->
                          line.access() == Access.BULK_LOAD || line.access() == Access.BULK_STORE)
                  .filter(line -> line.work() < 1.5 * (double) row.requests(line))
                  .mapToLong(LineCost::work)
                  .sum());
      case ZERO_FILL -> matters(row, row.get(Counter.TMA_ZERO_SECTORS));
      case REDUCTIONS -> matters(row, row.get(Counter.TMA_REDUCE_SECTORS));
      case MAPS_MADE_IN_KERNEL -> row.get(Figure.TENSOR_MAP_FENCES) > 0;
      case POLLING -> row.get(Figure.GLOBAL_POLLS) > 0;
      case CLUSTER_ATOMICS -> matters(row, row.get(Counter.CLUSTER_ATOMIC_SECTORS));
    };
  }

  private static boolean matters(ResultRow row, long sectors) {
    long all =
        Traffic.GLOBAL_SECTORS.of(row)
            + Traffic.TMA_SECTORS.of(row)
            + Traffic.CLUSTER_SECTORS.of(row);
    return (double) sectors > LEAST_SHARE * (double) all;
  }
}
