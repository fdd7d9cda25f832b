package dev.warpsweep.spark;

import dev.warpsweep.cli.Main;

/** The entry point of {@code warpsweep.jar}. */
public final class SparkMain {
  private SparkMain() {}

  public static void main(String[] args) {
    Main.main(args);
  }
}
