package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.capture.execute.Divergence;
import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.decode.Variables;
import dev.warpsweep.capture.execute.operation.Transfer;
import dev.warpsweep.capture.execute.slice.Stretch;
import dev.warpsweep.capture.execute.state.LaneFault;
import dev.warpsweep.capture.execute.state.WarpLanes;
import dev.warpsweep.capture.execute.state.WarpState;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs the lanes of one warp along their ways through the machine code. {@link Divergence} says
 * which go first and where they meet again, as it does for the executor.
 */
final class WarpPlanner {
  private final Lowering lowering;
  private final LanePath[] paths;
  private final WarpLanes warp;
  private final Divergence divergence;
  private final WarpPlan plan;

  // How far along its runs and its accesses each path is.
  private final int[] runsDone;
  private final int[] accessesDone;

  private WarpPlanner(Lowering lowering, WarpLog log) {
    this.lowering = lowering;
    paths =
        Arrays.stream(log.laneGroups())
            .mapToObj(mask -> new LanePath(lowering, log.path, mask))
            .toArray(LanePath[]::new);
    warp = lowering.reconvergence.newWarp(Arrays.stream(paths).mapToInt(path -> path.mask).sum());
    divergence = new Divergence(warp);
    plan = new WarpPlan(lowering, log.path.toArray());
    runsDone = new int[paths.length];
    accessesDone = new int[paths.length];
  }

  static WarpPlan plan(Lowering lowering, WarpLog log) {
    try {
      return new WarpPlanner(lowering, log).run(log);
    } catch (LaneFault fault) {
      throw new NotLowerable("a lane " + fault.getMessage());
    }
  }

  private WarpPlan run(WarpLog log) {
    Stretch stretch = lowering.kernel.stretches.get(0);
    while (warp.alive != 0) {
      stretch = warp.active == 0 ? divergence.pick(true) : stretch;
      if (stretch == null) {
        throw new NotLowerable("lanes wait for others that never come");
      }
      int later = stretch.convergence < 0 ? 0 : divergence.arriveAtBsync(stretch);
      if (later != 0) {
        plan.addStep(stretch.number - 1, later);
      }
      if (warp.active != 0
          && !(stretch.yields && divergence.givesWay(stretch))
          && (!stretch.hasBarrier || divergence.mayEnterBarrier(stretch))) {
        divergence.enter();
        record(stretch, log);
        stretch = leave(stretch);
      }
    }
    return plan;
  }

  private void record(Stretch stretch, WarpLog log) {
    plan.addStep(stretch.number, warp.active);
    for (int site = lowering.firstSite(stretch.run); site < lowering.endSite(stretch.run); site++) {
      for (int path = 0; path < paths.length; path++) {
        if (isActive(path)) {
          plan.addLanes(paths[path].accesses.get(accessesDone[path]++), paths[path].mask);
        }
      }
      plan.endRequest(site, log);
    }
  }

  /** Returns where the lanes go on that are still active, if any are. */
  private @Nullable Stretch leave(Stretch stretch) {
    Stretch next = stretch.next;
    int taking = 0;
    for (int path = 0; path < paths.length; path++) {
      if (isActive(path)) {
        int[] runs = paths[path].runs;
        int done = ++runsDone[path];
        taking |=
            next == null || done == runs.length || runs[done] != next.run ? paths[path].mask : 0;
      }
    }
    lowering.reconvergence.apply(stretch.run, warp, taking);
    Transfer transfer = stretch.transfer;
    if (transfer != null && transfer.kind == Transfer.Kind.EXIT) {
      warp.alive &= ~taking;
      warp.active &= ~taking;
    } else if (transfer != null && transfer.kind == Transfer.Kind.WARP_SYNC) {
      divergence.sync(
          warp.active, Lanes.filledWith(membersOf(transfer)), false, Objects.requireNonNull(next));
    } else if (taking == warp.active) {
      return stretch.target;
    } else if (taking != 0) {
      return divergence.part(
          taking, Objects.requireNonNull(stretch.target), Objects.requireNonNull(next));
    }
    return next;
  }

  private int membersOf(Transfer sync) {
    if (sync.condition == WarpState.TRUE
        && lowering.kernel.variables.all().get(sync.register)
            instanceof Variables.Immediate members) {
      return members.value();
    }
    throw new NotLowerable("the log does not tell which lanes a WARPSYNC is for");
  }

  private boolean isActive(int path) {
    int active = paths[path].mask & warp.active;
    NotLowerable.unless(
        active == 0 || active == paths[path].mask, "a WARPSYNC is for part of a path's lanes");
    return active != 0;
  }
}
