package dev.warpsweep.cache;

import java.util.function.IntFunction;

/** The replacement policies that an architecture can name. */
public enum Replacement {
  LRU(ways -> ways <= Lru.MAX_WAYS ? new Lru(ways) : new WideLru(ways)),
  FIFO(Fifo::new),
  RANDOM(RandomWay::new),
  PLRU(TreePlru::new),
  SRRIP(Srrip::new);

  @SuppressWarnings("ImmutableEnumChecker") // A constructor reference holds no state.
  private final IntFunction<Policy> factory;

  Replacement(IntFunction<Policy> factory) {
    this.factory = factory;
  }

  public Policy forWays(int ways) {
    return factory.apply(ways);
  }
}
