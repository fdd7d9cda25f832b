package dev.warpsweep.capture.execute.decode;

import dev.warpsweep.capture.execute.operation.BitLogic;
import dev.warpsweep.isa.sass.SassOperand;

/** How a comparison's answer is joined with another predicate. */
enum Combination {
  AND,
  OR,
  XOR;

  static Combination take(Expansion out) {
    String name = out.takeOneOf("AND", "OR", "XOR");
    return name.isEmpty() ? AND : valueOf(name);
  }

  int of(Expansion out, int holds, int other) {
    return switch (this) {
      case AND -> out.both(holds, other);
      case OR -> out.either(holds, other);
      case XOR -> out.predicateLogic(holds, other, other, BitLogic.A ^ BitLogic.B);
    };
  }

  /** A comparison's second result is made from the opposite answer. */
  void setBoth(Expansion out, SassOperand first, SassOperand second, int holds, int other) {
    out.predicateResult(first, () -> of(out, holds, other));
    out.predicateResult(second, () -> of(out, Expansion.negated(holds), other));
  }
}
