package dev.warpsweep.capture.cpu;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * The steps of a launch that can change an address, a branch, or memory that is wanted afterwards.
 *
 * @param steps by their place in {@link Decoder.Code#allSteps}
 * @param read the {@link Targets} that those steps read
 * @param written those that they write
 */
record Slice(BitSet steps, BitSet registers, BitSet read, BitSet written) {

  static Slice of(Decoder.Code code, Provenance provenance, BitSet wantedAfter) {
    Slice slice = new Slice(new BitSet(), new BitSet(), new BitSet(), new BitSet());
    for (Node node : code.nodes()) {
      slice.need(node.guard());
      Arrays.stream(node.ending().steering()).forEach(slice::need);
    }
    List<Step> steps = code.allSteps();
    int kept;
    do {
      kept = slice.steps.cardinality();
      for (int i = slice.steps.previousClearBit(steps.size() - 1);
          i >= 0;
          i = slice.steps.previousClearBit(i - 1)) {
        if (slice.needs(steps.get(i), provenance, wantedAfter)) {
          slice.keep(i, steps.get(i), provenance);
        }
      }
    } while (slice.steps.cardinality() != kept);
    return slice;
  }

  /** Whether what one block writes can matter to another. */
  boolean writesBuffers() {
    return written.length() > Targets.FIRST_BUFFER;
  }

  private boolean needs(Step step, Provenance provenance, BitSet wantedAfter) {
    for (int register : step.writes()) {
      if (registers.get(register)) {
        return true;
      }
    }
    Step.Touch touch = step.touch();
    if (touch == null || !touch.writes()) {
      return step.essential();
    }
    BitSet touched = provenance.of(touch);
    return touched.intersects(read) || touched.intersects(wantedAfter);
  }

  private void keep(int index, Step step, Provenance provenance) {
    steps.set(index);
    need(step.guard());
    Arrays.stream(step.reads()).forEach(this::need);
    Step.Touch touch = step.touch();
    if (touch != null && touch.reads()) {
      read.or(provenance.of(touch));
    }
    if (touch != null && touch.writes()) {
      written.or(provenance.of(touch));
    }
  }

  private void need(int register) {
    if (register != Registers.NONE) {
      registers.set(register);
    }
  }
}
