package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.isa.ptx.BasicBlock;
import dev.warpsweep.isa.ptx.Kernel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Which blocks of a kernel's PTX a lane must pass before or after others. */
final class PtxFlow {
  static final int NONE = -1;

  private final List<BasicBlock> blocks;
  private final List<List<Integer>> predecessors;
  private final BitSet[] dominators;
  private final int[] immediateDominator;

  PtxFlow(Kernel kernel) {
    blocks = kernel.blocks();
    predecessors = Stream.<List<Integer>>generate(ArrayList::new).limit(blocks.size()).toList();
    blocks.forEach(
        block -> block.successors().forEach(next -> predecessors.get(next).add(block.index())));
    dominators = new BitSet[blocks.size()];
    Arrays.setAll(dominators, block -> new BitSet());
    BitSet reached = reachedFrom(0, NONE);
    for (int block : reached.stream().toArray()) {
      BitSet without = reachedFrom(0, block);
      reached.stream()
          .filter(other -> !without.get(other))
          .forEach(other -> dominators[other].set(block));
    }
    immediateDominator = new int[blocks.size()];
    Arrays.setAll(
        immediateDominator,
        block ->
            dominators[block].stream()
                .filter(
                    other -> dominators[other].cardinality() == dominators[block].cardinality() - 1)
                .findAny()
                .orElse(NONE));
  }

  List<Integer> predecessors(int block) {
    return predecessors.get(block);
  }

  /** The last block that every way to this one leads through; {@link #NONE} for the first. */
  int dominator(int block) {
    return immediateDominator[block];
  }

  /** The block itself, its dominator, that one's dominator, and so on. */
  IntStream withDominators(int block) {
    return IntStream.iterate(block, each -> each != NONE, this::dominator);
  }

  /** The first block of the loop that this one closes, or {@link #NONE}. */
  int loopClosedBy(int block) {
    return blocks.get(block).successors().stream()
        .filter(dominators[block]::get)
        .findAny()
        .orElse(NONE);
  }

  /** The blocks that every trip of a loop passes exactly once, given the block that closes it. */
  IntStream oncePerTrip(int closing) {
    int header = loopClosedBy(closing);
    return withDominators(closing)
        .takeWhile(block -> block != dominator(header))
        .filter(
            block ->
                block == header
                    || blocks.get(block).successors().stream()
                        .noneMatch(next -> reachedFrom(next, header).get(block)));
  }

  boolean isInLoop(int block) {
    return blocks.get(block).successors().stream()
        .anyMatch(next -> reachedFrom(next, NONE).get(block));
  }

  /** Whether a lane that has passed a block's dominator may end without passing the block. */
  boolean isConditional(int block) {
    return dominator(block) != NONE
        && reachedFrom(dominator(block), block).stream()
            .mapToObj(other -> blocks.get(other).last())
            .anyMatch(last -> last.is("ret") || last.is("exit"));
  }

  private BitSet reachedFrom(int start, int avoided) {
    BitSet reached = new BitSet();
    Deque<Integer> open = new ArrayDeque<>(List.of(start));
    while (!open.isEmpty()) {
      int block = open.pop();
      if (block != avoided && !reached.get(block)) {
        reached.set(block);
        open.addAll(blocks.get(block).successors());
      }
    }
    return reached;
  }
}
