package dev.warpsweep.model;

final class Tune {
  private Tune() {}

  static double of(String name, double value) {
    return Double.parseDouble(System.getProperty(name, "" + value));
  }
}
