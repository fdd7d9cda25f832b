package dev.warpsweep.isa.ptx;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Instructions that a thread runs from first to last. A block starts at a branch target and ends
 * with a branch, call, return, exit or trap.
 *
 * @param index its number in the kernel; a function's blocks are consecutive and in text order
 * @param successors within the function: a branch's targets in order, then the next block if the
 *     last instruction can fall through, as a call does once it returns
 */
public record BasicBlock(
    int index, PtxFunction function, List<PtxInstruction> instructions, List<Integer> successors) {

  public PtxInstruction first() {
    return instructions.get(0);
  }

  public PtxInstruction last() {
    return instructions.get(instructions.size() - 1);
  }

  /** Cuts a function into blocks, numbered from {@code firstIndex}. */
  static List<BasicBlock> of(PtxFunction function, int firstIndex) {
    List<PtxInstruction> all = function.instructions();
    BitSet starts = new BitSet();
    starts.set(0);
    for (int i = 0; i < all.size(); i++) {
      PtxInstruction instruction = all.get(i);
      if (instruction.leaves() || instruction.is("call")) {
        starts.set(i + 1);
      }
      if (instruction.isBranch()) {
        function.targets(instruction).forEach(starts::set);
      }
    }
    int[] bounds = starts.stream().toArray();
    List<BasicBlock> blocks = new ArrayList<>();
    for (int b = 0; b + 1 < bounds.length; b++) {
      PtxInstruction last = all.get(bounds[b + 1] - 1);
      List<Integer> successors = new ArrayList<>();
      if (last.isBranch()) {
        for (int target : function.targets(last)) {
          successors.add(firstIndex + Arrays.binarySearch(bounds, target));
        }
      }
      if (!last.leaves() || last.guard() != null) {
        successors.add(firstIndex + b + 1);
      }
      blocks.add(
          new BasicBlock(
              firstIndex + b, function, all.subList(bounds[b], bounds[b + 1]), successors));
    }
    return blocks;
  }
}
