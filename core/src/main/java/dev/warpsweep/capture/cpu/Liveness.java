package dev.warpsweep.capture.cpu;

import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** Which registers may be read, before they are written, from the start of each basic block. */
final class Liveness {
  private Liveness() {}

  /** Takes the steps that run in each block. A guarded write leaves some lanes as they were. */
  static BitSet[] of(List<Node> nodes, List<List<Step>> steps) {
    BitSet[] live = new BitSet[nodes.size()];
    BitSet[] overwritten = new BitSet[nodes.size()];
    for (int block = 0; block < live.length; block++) {
      Node node = nodes.get(block);
      live[block] = new BitSet();
      overwritten[block] = new BitSet();
      for (Step step : steps.get(block)) {
        noteReads(Emitter.concat(step.reads(), step.guard()), overwritten[block], live[block]);
        if (step.guard() == Registers.NONE) {
          Arrays.stream(step.writes()).forEach(overwritten[block]::set);
        }
      }
      noteReads(
          Emitter.concat(node.ending().steering(), node.guard()), overwritten[block], live[block]);
      noteReads(node.ending().passed(), overwritten[block], live[block]);
    }
    for (boolean changed = true; changed; ) {
      changed = false;
      for (int block = live.length - 1; block >= 0; block--) {
        BitSet grown = new BitSet();
        nodes.get(block).block().successors().forEach(next -> grown.or(live[next]));
        grown.andNot(overwritten[block]);
        grown.or(live[block]);
        changed |= !grown.equals(live[block]);
        live[block] = grown;
      }
    }
    return live;
  }

  private static void noteReads(int[] registers, BitSet overwritten, BitSet live) {
    for (int register : registers) {
      if (register != Registers.NONE && !overwritten.get(register)) {
        live.set(register);
      }
    }
  }
}
