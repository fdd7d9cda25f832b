package dev.warpsweep.export;

import dev.warpsweep.BadInputException;
import java.io.Serializable;
import java.util.SplittableRandom;

/** A seeded choice of a share of things. Whether one is chosen depends on nothing but itself. */
public record RandomSubset(double fraction, long seed) implements Serializable {
  public RandomSubset {
    if (!(fraction > 0 && fraction <= 1)) {
      throw new BadInputException(
          "--sample: found " + fraction + ", expected a fraction above 0 and at most 1");
    }
  }

  /** {@code order} is the place of a request within the run, or -1 for the run itself. */
  boolean keeps(String runKey, long order) {
    return fraction == 1
        || new SplittableRandom(
                    seed
                        ^ new SplittableRandom(runKey.hashCode() * 0x1_0000_0001L + order)
                            .nextLong())
                .nextDouble()
            < fraction;
  }
}
