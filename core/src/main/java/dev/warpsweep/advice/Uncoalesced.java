package dev.warpsweep.advice;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.model.Counter;
import dev.warpsweep.results.Figure;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.Words;
import dev.warpsweep.trace.BufferIndex;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Space;
import dev.warpsweep.trace.edit.EditedTrace;
import java.util.List;
import java.util.Optional;

/** Global accesses whose lanes lie apart, so that most of each sector moved is not wanted. */
final class Uncoalesced implements Advisor {
  /** Fewer floats than this do not fill a sector. */
  private static final int NARROW_BLOCK = 8;

  @Override
  public String name() {
    return "uncoalesced";
  }

  @Override
  public List<Sign> signs(ResultRow row, Architecture gpu) {
    // Atomics count a sector for each lane that collides, which no layout mends.
    return Advisor.wastefulLines(row, Space.GLOBAL, 1.9).stream()
        .filter(sign -> sign.line() != null && sign.line().get(Counter.GLOBAL_ATOMIC_REQUESTS) == 0)
        .toList();
  }

  @Override
  public Optional<Diagnosis> diagnose(Case suspect) {
    List<Case.Request> requests =
        suspect.typicalBlock().stream().filter(r -> suspect.line().covers(r.site())).toList();
    long stride =
        requests.stream().map(Uncoalesced::stride).distinct().reduce((a, b) -> 0L).orElse(0L);
    String evidence =
        suspect.perRequest("sectors")
            + "."
            + (stride == 0
                ? ""
                : " Neighbouring lanes lie " + Words.count((double) stride) + " bytes apart.");

    WhatIf whatIf =
        suspect.editing(
            "if the data were laid out so that those lanes are neighbours",
            trace ->
                trace.requests(
                    suspect.line()::covers,
                    () ->
                        stride == 0
                            ? EditedTrace::sideBySide
                            : transposed(stride, new BufferIndex(trace.manifest().buffers()))));
    return Optional.of(
        new Diagnosis(
            "Uncoalesced global access",
            suspect.line().source(),
            evidence,
            fix(suspect.row(), stride),
            whatIf));
  }

  private static String fix(ResultRow row, long stride) {
    if (stride != 0) {
      return "Let threadIdx.x run along the innermost index, or pass the data through a tile in shared memory.";
    } else if (row.get(Figure.BLOCK_X) < NARROW_BLOCK
        && row.blockThreads() > row.get(Figure.BLOCK_X)) {
      return "Widen the block: at "
          + Words.count(row.get(Figure.BLOCK_X))
          + " threads in x, a warp spans many rows.";
    }
    return "Order the data or the indices so that the lanes of a warp touch neighbouring addresses.";
  }

  /** The step between a request's first lanes, if it is even and skips whole elements; else 0. */
  private static long stride(Case.Request request) {
    LanePattern pattern = request.pattern();
    long step = pattern.activeLanes() < 2 ? 0 : pattern.offsetOfRank(1);
    boolean even = pattern.activeLanes() < 3 || pattern.offsetOfRank(2) == 2 * step;
    return even && step > request.site().widthBytes() ? step : 0;
  }

  /**
   * Stores each 32 rows of {@code stride} bytes by columns. No two addresses become one, so the
   * kernel's footprint and reuse stay as they are.
   */
  private static EditedTrace.Edit transposed(long stride, BufferIndex buffers) {
    return (site, mask, lanes) -> {
      long first = lanes[Integer.numberOfTrailingZeros(mask)];
      int buffer = buffers.at(first);
      long start = buffer == BufferIndex.NONE ? 0 : buffers.get(buffer).base();
      for (int waiting = mask; waiting != 0; waiting &= waiting - 1) {
        int lane = Integer.numberOfTrailingZeros(waiting);
        long row = (lanes[lane] - start) / stride;
        long column = lanes[lane] - start - row * stride;
        lanes[lane] =
            start
                + (row & -LanePattern.LANES) * stride
                + column * LanePattern.LANES
                + (row & (LanePattern.LANES - 1)) * site.widthBytes();
      }
      return mask;
    };
  }
}
