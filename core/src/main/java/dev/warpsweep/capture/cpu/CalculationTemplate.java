package dev.warpsweep.capture.cpu;

import java.lang.invoke.MethodHandles;

/**
 * The part of a calculation that depends on its formula. {@link CalculationClasses} defines a copy
 * of this class for each formula, in which that is a constant which the JIT compiler folds into the
 * code. So it has no nested classes or lambdas, and no code names it.
 */
final class CalculationTemplate extends Calculation {
  private static final Formula FORMULA = CalculationClasses.formulaOf(MethodHandles.lookup());

  CalculationTemplate(Shapes shapes, int result, int first, int second, int third) {
    super(shapes, result, first, second, third);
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
      boolean keyed = Dependence.holds(FORMULA, baseA, ofA, baseB, ofB);
      long keyA = keyed ? FORMULA.dependence().keyA(baseA, ofA, baseB, ofB, ofC) : 0;
      long keyB = FORMULA.dependence().keyB(baseB, ofA);
      long keyC = FORMULA.dependence().keyC(baseC);
      boolean known = keyed && last.isFor(ofA, ofB, ofC, keyA, keyB, keyC);
      if (!known && !recall(warp, keyed, keyA, keyB, keyC)) {
        return;
      }
      shape = last.result();
    }
    warp.set(result, FORMULA.lane().apply(baseA, baseB, baseC), shape);
  }

  @Override
  void compute(Value a, Value b, Value c, long[] lanes) {
    long baseA = a.base;
    long baseB = b.base;
    long baseC = c.base;
    long[] ofA = a.shape.offsets;
    long[] ofB = b.shape.offsets;
    long[] ofC = c.shape.offsets;
    for (int lane = 0; lane < Shape.LANES; lane++) {
      long x = FORMULA.a().extend(baseA + ofA[lane]);
      long y = FORMULA.b().extend(baseB + ofB[lane]);
      long z = FORMULA.c().extend(baseC + ofC[lane]);
      lanes[lane] = FORMULA.lane().apply(x, y, z);
    }
  }
}
