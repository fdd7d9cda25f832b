package dev.warpsweep.capture.cpu;

/**
 * What an instruction, or one part of it, computes in each lane.
 *
 * @param name the same for formulas that compute the same, which then share their machine code
 * @param widens whether the result has more bits than the first two inputs
 */
record Formula(
    String name, Width a, Width b, Width c, Dependence dependence, boolean widens, Lane lane) {

  /** Takes extended inputs, and never throws: idle lanes are computed too. */
  interface Lane {
    long apply(long a, long b, long c);
  }

  static final Formula MOVE = of("mov", Width.S64, Dependence.SUM, (a, b, c) -> a);

  /** A formula with inputs of one width. */
  static Formula of(String name, Width width, Dependence dependence, Lane lane) {
    return new Formula(name, width, width, width, dependence, false, lane);
  }

  static Formula of(String name, Width width, Lane lane) {
    return of(name, width, Dependence.ALL, lane);
  }

  Formula withB(Width width) {
    return new Formula(name, a, width, c, dependence, widens, lane);
  }

  Formula withC(Width width) {
    return new Formula(name, a, b, width, dependence, widens, lane);
  }

  Formula widening() {
    return new Formula(name, a, b, c, dependence, true, lane);
  }

  long apply(long rawA, long rawB, long rawC) {
    return lane.apply(a.extend(rawA), b.extend(rawB), c.extend(rawC));
  }
}
