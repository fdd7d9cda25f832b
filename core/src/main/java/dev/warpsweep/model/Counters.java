package dev.warpsweep.model;

import java.util.Arrays;
import java.util.Map;

/** A value for each {@link Counter}, indexed by its ordinal. It never changes. */
public record Counters(long[] values) {
  public Counters {
    values = values.clone();
  }

  /** Those that the map lacks are 0. */
  public static Counters of(Map<Counter, Long> values) {
    return new Counters(
        Arrays.stream(Counter.values())
            .mapToLong(counter -> values.getOrDefault(counter, 0L))
            .toArray());
  }

  public static Counters zero() {
    return of(Map.of());
  }

  /** A copy. */
  @Override
  public long[] values() {
    return values.clone();
  }

  public long get(Counter counter) {
    return values[counter.ordinal()];
  }

  public Counters plus(Counters other) {
    long[] sum = values.clone();
    Arrays.setAll(sum, index -> values[index] + other.values[index]);
    return new Counters(sum);
  }
}
