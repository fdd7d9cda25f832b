package dev.warpsweep.model;

import java.util.Arrays;

/** A value for each {@link Counter}, indexed by its ordinal. */
public record Counters(long[] values) {
  public static Counters zero() {
    return new Counters(new long[Counter.values().length]);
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
