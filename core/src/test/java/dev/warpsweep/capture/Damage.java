package dev.warpsweep.capture;

import java.util.SplittableRandom;

/** Makes copies of a text in which a few words or marks are dropped, swapped or repeated. */
public final class Damage {
  private final String[] pieces;

  public Damage(String text) {
    pieces = text.split("(?<=\\W)|(?=\\W)");
  }

  public String next(SplittableRandom random) {
    String[] damaged = pieces.clone();
    for (int edit = random.nextInt(3); edit >= 0; edit--) {
      String other =
          random.nextInt(9) == 0
              ? "9".repeat(random.nextInt(22))
              : pieces[random.nextInt(pieces.length)];
      damaged[random.nextInt(damaged.length)] =
          other.repeat(random.nextInt(20) == 0 ? 500 : random.nextInt(2));
    }
    return String.join("", damaged);
  }
}
