package dev.warpsweep.capture.cpu;

/**
 * What the shape of a result depends on, besides the shapes of the inputs a, b and c. Each base is
 * reduced to a key that keeps only that much, so that a shape worked out once serves many warps.
 */
enum Dependence {
  /** Every base, in full. */
  ALL,
  /** No base. */
  SUM,
  /** For a * b + c: the base of each factor whose partner varies over the lanes. */
  PRODUCT,
  /** For a shifted left by a uniform b: b alone. */
  LEFT_SHIFT,
  /** For a shifted right by a uniform b: b, and the bits of a that are shifted out. */
  RIGHT_SHIFT,
  /** For and, or and xor with a uniform b: b, and a's bits below those that are all alike in b. */
  BITWISE,
  /** For a quotient or remainder by a uniform b: b, and a modulo b. */
  DIVISION,
  /** For a comparison, minimum or maximum: a - b, or only its sign if no lanes can disagree. */
  ORDER,
  /** For a choice between a and b by c: c, and a - b if c varies over the lanes. */
  CHOICE;

  /** Whether the keys hold for these extended bases. Some fail where a lane wraps around. */
  static boolean holds(Formula formula, long a, Shape ofA, long b, Shape ofB) {
    Dependence kind = formula.dependence();
    if (kind == DIVISION && ofB == Shape.UNIFORM) {
      return b > 0 && a >= -ofA.min && formula.a().holds(a, ofA);
    }
    boolean ordered = formula.widens() || kind == ORDER || kind == RIGHT_SHIFT;
    return !ordered || (formula.a().holds(a, ofA) && formula.b().holds(b, ofB));
  }

  // These are chains of comparisons, not switches, because the JIT compiler folds those.

  long keyA(long a, Shape ofA, long b, Shape ofB, Shape ofC) {
    if (this == SUM) {
      return 0;
    } else if (this == ORDER) {
      return order(a, ofA, b, ofB);
    } else if (this == CHOICE) {
      return ofC == Shape.UNIFORM ? 0 : a - b;
    } else if (this == ALL || ofB != Shape.UNIFORM) {
      return a;
    } else if (this == RIGHT_SHIFT) {
      return lowBits(a, ofA, (int) Math.min(b, Long.SIZE - 1));
    } else if (this == BITWISE) {
      return lowBits(a, ofA, Long.SIZE - Long.numberOfLeadingZeros(b ^ b >> Long.SIZE - 1));
    }
    return this == DIVISION ? remainder(a, ofA, b) : 0;
  }

  long keyB(long b, Shape ofA) {
    boolean unused = this == SUM || this == ORDER || this == CHOICE;
    return unused || (this == PRODUCT && ofA == Shape.UNIFORM) ? 0 : b;
  }

  long keyC(long c) {
    return this == ALL || this == CHOICE ? c : 0;
  }

  private static long order(long a, Shape ofA, long b, Shape ofB) {
    if (a + ofA.min > b + ofB.max) {
      return Long.MAX_VALUE;
    }
    return a + ofA.max < b + ofB.min ? Long.MIN_VALUE : a - b;
  }

  /** At most {@code most} low bits, and none in which all lanes agree, under a leading one. */
  private static long lowBits(long a, Shape ofA, int most) {
    int varying = Long.SIZE - Long.numberOfLeadingZeros(a + ofA.min ^ a + ofA.max);
    long marker = 1L << Math.min(most, varying);
    return marker | a & marker - 1;
  }

  private static long remainder(long a, Shape ofA, long b) {
    long rest = a % b;
    return rest + ofA.min >= 0 && rest < b - ofA.max ? -1 : rest;
  }
}
