package dev.warpsweep.capture.execute;

import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.slice.Loop;
import dev.warpsweep.capture.execute.state.WarpState;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a warp holds at the head of a loop: all that can differ between two of its trips. */
final class LoopSnapshot {
  final Loop loop;
  final int lanes;
  final int[][] rows;
  final long steps;
  final long instructions;
  final long barriersPassed;

  private final WarpState warp;
  private final int[] masks;
  private final int[] unknownLanes;
  private final long memoryVersion;

  LoopSnapshot(Loop loop, WarpState warp) {
    this.loop = loop;
    this.warp = warp;
    lanes = warp.active;
    rows = new int[loop.registers.length][];
    Arrays.setAll(rows, at -> warp.rows[loop.registers[at]].clone());
    masks = new int[loop.predicates.length];
    Arrays.setAll(masks, at -> warp.masks[loop.predicates[at]]);
    unknownLanes = unknownLanes();
    steps = warp.output.steps();
    instructions = warp.instructions;
    barriersPassed = warp.barriersPassed;
    memoryVersion = warp.launch.memoryVersion;
  }

  /** How much each register has grown since, in the lanes that are in the loop. */
  int[][] growth() {
    int[][] growth = new int[rows.length][Lanes.COUNT];
    for (int at = 0; at < rows.length; at++) {
      int[] now = warp.rows[loop.registers[at]];
      for (int left = lanes; left != 0; left &= left - 1) {
        growth[at][Lanes.first(left)] = now[Lanes.first(left)] - rows[at][Lanes.first(left)];
      }
    }
    return growth;
  }

  private int[] unknownLanes() {
    int registers = loop.registers.length;
    int[] unknown = new int[registers + loop.predicates.length];
    Arrays.setAll(
        unknown,
        at ->
            lanes
                & warp.unknownLanes[
                    at < registers ? loop.registers[at] : loop.predicates[at - registers]]);
    return unknown;
  }

  /** Whether its predicates are as they were, and the same values are unknown. */
  boolean hasSamePredicates() {
    return Arrays.equals(unknownLanes, unknownLanes())
        && IntStream.range(0, masks.length)
            .allMatch(at -> ((warp.masks[loop.predicates[at]] ^ masks[at]) & lanes) == 0);
  }

  boolean hasSameLanesAndMemory() {
    return warp.active == lanes
        && warp.launch.memoryVersion == memoryVersion
        && warp.barriersPassed == barriersPassed;
  }

  /** Whether nothing at all has changed, so that the loop will go on so until memory does. */
  boolean isUnchanged() {
    return hasSameLanesAndMemory()
        && hasSamePredicates()
        && Stream.of(growth()).allMatch(row -> Arrays.equals(row, Lanes.ZEROS));
  }
}
