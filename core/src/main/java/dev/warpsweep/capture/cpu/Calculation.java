package dev.warpsweep.capture.cpu;

import java.lang.invoke.MethodHandles;

/**
 * Applies a formula to three registers. Where the inputs have shared shapes that it has met before,
 * it computes lane 0 alone and recalls the shape of the result.
 *
 * <p>This class is a template: {@link Bytecode} defines a copy for each formula, in which the
 * formula is a constant that the JIT compiler folds into the code. So it has no nested classes or
 * lambdas, and nothing else names it.
 */
final class Calculation implements Op {
  private static final Formula FORMULA = Bytecode.constantOf(MethodHandles.lookup(), Formula.class);

  private final Shapes shapes;
  private final int id;
  private final int result;
  private final int first;
  private final int second;
  private final int third;
  private Shapes.Outcome last = Shapes.NO_OUTCOME;

  Calculation(Shapes shapes, int result, int first, int second, int third) {
    this.shapes = shapes;
    this.id = shapes.nextCalculation();
    this.result = result;
    this.first = first;
    this.second = second;
    this.third = third;
  }

  @Override
  public void run(Warp warp) {
    Value[] registers = warp.registers;
    Value a = registers[first];
    Value b = registers[second];
    Value c = registers[third];
    Shape ofA = a.shape;
    Shape ofB = b.shape;
    Shape ofC = c.shape;
    long baseA = FORMULA.a().extend(a.base);
    long baseB = FORMULA.b().extend(b.base);
    long baseC = FORMULA.c().extend(c.base);
    Shape shape = Shape.UNIFORM;
    if (ofA != shape || ofB != shape || ofC != shape) {
      if (!Dependence.holds(FORMULA, baseA, ofA, baseB, ofB)) {
        warp.setLanes(result, computeLanes(warp));
        return;
      }
      long keyA = FORMULA.dependence().keyA(baseA, ofA, baseB, ofB, ofC);
      long keyB = FORMULA.dependence().keyB(baseB, ofA);
      long keyC = FORMULA.dependence().keyC(baseC);
      if (!last.isFor(ofA, ofB, ofC, keyA, keyB, keyC)
          && !recall(warp, ofA, ofB, ofC, keyA, keyB, keyC)) {
        return;
      }
      shape = last.result();
    }
    warp.set(result, FORMULA.lane().apply(baseA, baseB, baseC), shape);
  }

  /** Makes {@code last} the outcome for these inputs, or else writes the result lane by lane. */
  private boolean recall(Warp warp, Shape a, Shape b, Shape c, long keyA, long keyB, long keyC) {
    if (!(a.shared && b.shared && c.shared)) {
      warp.setLanes(result, computeLanes(warp));
      return false;
    }
    int slot = Shapes.slot(id, a, b, c, keyA, keyB, keyC);
    Shapes.Outcome known = shapes.outcome(slot);
    if (known.calculation() != id || !known.isFor(a, b, c, keyA, keyB, keyC)) {
      Shape found = warp.setLanes(result, computeLanes(warp));
      if (found != null) {
        last = new Shapes.Outcome(id, a, b, c, keyA, keyB, keyC, found);
        shapes.remember(slot, last);
      }
      return false;
    }
    last = known;
    return true;
  }

  private Shape computeLanes(Warp warp) {
    Value a = warp.registers[first];
    Value b = warp.registers[second];
    Value c = warp.registers[third];
    long[] lanes = warp.scratch.offsets;
    long[] ofA = a.shape.offsets;
    long[] ofB = b.shape.offsets;
    long[] ofC = c.shape.offsets;
    for (int lane = 0; lane < Shape.LANES; lane++) {
      lanes[lane] =
          FORMULA
              .lane()
              .apply(
                  FORMULA.a().extend(a.base + ofA[lane]),
                  FORMULA.b().extend(b.base + ofB[lane]),
                  FORMULA.c().extend(c.base + ofC[lane]));
    }
    return warp.scratch;
  }
}
