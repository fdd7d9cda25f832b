package dev.warpsweep.capture.cpu;

/**
 * Applies a formula to three registers. Where the inputs have shared shapes that it has met before,
 * it computes lane 0 alone and recalls the shape of the result.
 */
abstract class Calculation extends DirectOp {
  final int result;
  final int first;
  final int second;
  final int third;
  Shapes.Outcome last = Shapes.NO_OUTCOME;
  private final Shapes shapes;
  private final int id;

  Calculation(Shapes shapes, int result, int first, int second, int third) {
    this.shapes = shapes;
    this.id = shapes.nextCalculation();
    this.result = result;
    this.first = first;
    this.second = second;
    this.third = third;
  }

  /** Computes all 32 lanes. */
  abstract void compute(Value a, Value b, Value c, long[] lanes);

  /**
   * Makes {@link #last} the outcome for the inputs and returns true, or else writes the result lane
   * by lane.
   *
   * @param keyed whether the keys hold
   */
  final boolean recall(Warp warp, boolean keyed, long keyA, long keyB, long keyC) {
    Value a = warp.registers[first];
    Value b = warp.registers[second];
    Value c = warp.registers[third];
    Shape ofA = a.shape;
    Shape ofB = b.shape;
    Shape ofC = c.shape;
    int slot = -1;
    if (keyed && ofA.shared && ofB.shared && ofC.shared) {
      slot = Shapes.slot(id, ofA, ofB, ofC, keyA, keyB, keyC);
      Shapes.Outcome known = shapes.outcome(slot);
      if (known.calculation() == id && known.isFor(ofA, ofB, ofC, keyA, keyB, keyC)) {
        last = known;
        return true;
      }
    }
    Shape lanes = warp.storageFor(result);
    compute(a, b, c, lanes.offsets);
    Shape found = warp.setLanes(result, lanes);
    if (found != null && slot >= 0) {
      last = new Shapes.Outcome(id, ofA, ofB, ofC, keyA, keyB, keyC, found);
      shapes.remember(slot, last);
    }
    return false;
  }
}
