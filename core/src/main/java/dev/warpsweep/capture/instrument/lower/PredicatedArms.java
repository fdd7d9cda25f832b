package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.capture.instrument.lower.Witnesses.Witness;
import dev.warpsweep.isa.ptx.BasicBlock;
import dev.warpsweep.isa.ptx.Kernel;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Finds the arms of PTX branches that make no difference to a lane's way through the machine code:
 * arithmetic that the assembler predicated, as in {@code sinf}. With those left out of the path,
 * lanes that data sends either way share one path, and their warps one plan.
 */
final class PredicatedArms {
  private PredicatedArms() {}

  static BitSet of(Kernel kernel, Witnesses witnesses, int machineBlocks) {
    int[] waysIn = new int[kernel.blocks().size()];
    Arrays.stream(kernel.successors()).flatMapToInt(Arrays::stream).forEach(to -> waysIn[to]++);
    BitSet arms = new BitSet();
    int[] branchOf = new int[waysIn.length];
    for (BasicBlock branch : kernel.blocks()) {
      for (int to : branch.successors()) {
        if (branch.successors().size() == 2
            && waysIn[to] == 1
            && to > branch.index()
            && isStraight(kernel.blocks().get(to))
            && !witnesses.isFirm(to)) {
          arms.set(to);
          branchOf[to] = branch.index();
        }
      }
    }
    kernel.sites().forEach(site -> arms.clear(site.block()));
    for (int block = 0; block < machineBlocks; block++) {
      List<Witness> held = witnesses.of(block);
      for (Witness witness : held) {
        // Away from its branch, an arm may be all that tells of a machine block.
        int branch = branchOf[witness.ptxBlock()];
        if (!witness.optional() || held.stream().noneMatch(other -> other.ptxBlock() == branch)) {
          arms.clear(witness.ptxBlock());
        }
      }
    }
    return arms;
  }

  private static boolean isStraight(BasicBlock block) {
    return block.successors().size() == 1
        && block.last().guard() == null
        && !block.last().is("call");
  }
}
