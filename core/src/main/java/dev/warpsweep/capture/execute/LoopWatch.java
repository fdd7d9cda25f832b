package dev.warpsweep.capture.execute;

import dev.warpsweep.capture.execute.affine.IndexBox;
import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.affine.Strides;
import dev.warpsweep.capture.execute.decode.Variables;
import dev.warpsweep.capture.execute.slice.Loop;
import dev.warpsweep.capture.execute.slice.Stretch;
import dev.warpsweep.capture.execute.state.WarpState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Watches a warp go round its loops, to jump over trips that repeat and to find trips that only
 * wait.
 *
 * <p>A jump is a proof by induction. One period of trips is observed, to see how much each register
 * grows. The next is executed with that growth as each register's stride along a new dimension of
 * the {@link IndexBox}. If the registers and their strides come out as they went in, but one period
 * on, then every further period within the box does the same, and the warp can go straight to the
 * last.
 */
@SuppressWarnings("ReferenceEquality")
final class LoopWatch {
  private static final int MAX_DEPTH = IndexBox.DIMENSIONS - IndexBox.BLOCK_DIMENSIONS;
  private static final long MAX_PERIODS = 1L << 32;

  /** A try costs about as much as this many periods. */
  private static final int WORTHWHILE_PERIODS = 6;

  private static final int MOST_HELD_POLLS = 64;

  private final WarpState warp;
  private final Variables variables;
  private final boolean jumps;
  private final DataSteeredLoops dataSteered;
  private final List<Attempt> attempts = new ArrayList<>();
  private @Nullable LoopSnapshot poll;

  // The trips that are dropped if the polling loop turns out to wait.
  private int heldPolls;
  private long instructionsBeforePolls;

  /** The loop that was last jumped in. What is left of it is too short for another try. */
  private @Nullable Loop jumped;

  /** One try at a jump, in one loop. */
  private static final class Attempt {
    LoopSnapshot start;
    final int dimension;
    final int period;
    int trips;

    /** Null while the first period is observed. */
    int @Nullable [][] growth;

    /** For each outer dimension and register, its strides where the second period starts. */
    int[][][] outerStrides = new int[0][][];

    /** Whether its trips will stand in for others: see {@link DataSteeredLoops}. */
    final boolean standsIn;

    /** {@code standInPeriod} is 0 unless they will. */
    Attempt(LoopSnapshot start, int dimension, int standInPeriod) {
      standsIn = standInPeriod > 0;
      this.start = start;
      this.dimension = dimension;
      period = standsIn ? standInPeriod : start.loop.period();
    }
  }

  LoopWatch(WarpState warp, Variables variables, DataSteeredLoops dataSteered, boolean jumps) {
    this.dataSteered = dataSteered;
    this.jumps = jumps;
    this.warp = warp;
    this.variables = variables;
  }

  /** Whether something would be lost if the warp let others run now. */
  boolean isBusy() {
    return poll != null || (warp.launch.box.open() & IndexBox.TRIPS) != 0;
  }

  /** The active lanes are about to enter a stretch. */
  void approach(Stretch stretch) {
    if (poll != null && !poll.loop.body.get(stretch.run)) {
      endPoll();
    }
  }

  /** Other lanes are active now. A loop repeats only if no lanes outside it run meanwhile. */
  void switched() {
    if (poll != null && (warp.active & ~poll.lanes) != 0) {
      endPoll();
    }
    while (!attempts.isEmpty() && (warp.active & ~innermost().start.lanes) != 0) {
      abandon();
    }
  }

  /** Other warps may use the box now. */
  void pause() {
    warp.launch.box.close(IndexBox.TRIPS);
  }

  void end() {
    endPoll();
    while (!attempts.isEmpty()) {
      abandon();
    }
    jumped = null;
  }

  /**
   * The active lanes are at a loop's head. Returns false if they must wait for memory to change.
   */
  boolean atHead(Stretch head, Loop loop, boolean isNextTrip) {
    while (!attempts.isEmpty() && !continues(innermost(), head, isNextTrip)) {
      abandon();
    }
    if (loop.polls) {
      return atPoll(loop);
    } else if (!attempts.isEmpty() && innermost().start.loop == loop) {
      return ++innermost().trips < innermost().period || endPeriod(innermost());
    } else if (isNextTrip && attempts.size() < MAX_DEPTH && loop.isWorthTrying()) {
      int standInPeriod = attempts.isEmpty() ? dataSteered.periodOf(head) : 0;
      attempts.add(
          new Attempt(
              new LoopSnapshot(loop, warp),
              IndexBox.BLOCK_DIMENSIONS + attempts.size(),
              standInPeriod));
    }
    return true;
  }

  private boolean continues(Attempt attempt, Stretch head, boolean isNextTrip) {
    Loop own = attempt.start.loop;
    return own == head.loop
        ? isNextTrip && warp.active == attempt.start.lanes
        : own.body.get(head.run);
  }

  private boolean atPoll(Loop loop) {
    if (poll != null && poll.loop == loop && poll.isUnchanged()) {
      warp.output.discard();
      warp.instructions = instructionsBeforePolls;
      poll = null;
      return false;
    } else if (poll == null || poll.loop == loop || !poll.loop.polls) {
      // A loop that counts its polls in order to back off repeats only after some of them.
      boolean mayBeInVain = poll != null && poll.loop == loop && poll.hasSameLanesAndMemory();
      if (!mayBeInVain || ++heldPolls > MOST_HELD_POLLS) {
        warp.output.release();
        warp.output.hold();
        heldPolls = 0;
        instructionsBeforePolls = warp.instructions;
      }
      poll = new LoopSnapshot(loop, warp);
    }
    return true;
  }

  private void endPoll() {
    warp.output.release();
    poll = null;
  }

  private boolean endPeriod(Attempt attempt) {
    if (poll == null && attempt.start.isUnchanged()) {
      attempts.remove(attempts.size() - 1);
      warp.launch.box.close(1 << attempt.dimension);
      return false;
    } else if (poll != null || !attempt.start.hasSamePredicates()) {
      finish(attempt, 0);
    } else if (attempt.growth == null && jumps) {
      beginProof(attempt);
    } else if (attempt.growth == null) {
      finish(attempt, 0);
    } else {
      finish(attempt, repeats(attempt, attempt.growth) ? jump(attempt, attempt.growth) : 0);
    }
    return true;
  }

  private void beginProof(Attempt attempt) {
    Loop loop = attempt.start.loop;
    int[][] growth = attempt.start.growth();
    Strides strides = warp.strides;
    strides.forget(1 << attempt.dimension);
    strides.sites.open(attempt.dimension, MAX_PERIODS);
    warp.launch.standInDimensions &= ~(1 << attempt.dimension);
    warp.launch.standInDimensions |= attempt.standsIn ? 1 << attempt.dimension : 0;
    attempt.outerStrides = new int[attempt.dimension][growth.length][];
    for (int at = 0; at < growth.length; at++) {
      int register = loop.registers[at];
      if (variables.isUniform(register)) {
        Arrays.fill(growth[at], growth[at][Lanes.first(warp.active)]);
      }
      strides.set(attempt.dimension, register, Lanes.ALL, growth[at]);
      for (int outer = 0; outer < attempt.dimension; outer++) {
        attempt.outerStrides[outer][at] = strides.along(outer, register);
      }
    }
    attempt.growth = growth;
    attempt.start = new LoopSnapshot(loop, warp);
    attempt.trips = 0;
  }

  private boolean repeats(Attempt attempt, int[][] expected) {
    int[] registers = attempt.start.loop.registers;
    int[][] growth = attempt.start.growth();
    return warp.launch.box.extent(attempt.dimension) > 1
        && IntStream.range(0, registers.length)
            .allMatch(
                at ->
                    agree(growth[at], expected[at])
                        && agree(
                            warp.strides.along(attempt.dimension, registers[at]), expected[at]));
  }

  /** Returns how many periods were jumped over. */
  private long jump(Attempt attempt, int[][] growth) {
    LoopSnapshot start = attempt.start;
    IndexBox box = warp.launch.box;
    long periods = box.extent(attempt.dimension) - 1;
    if (attempt.standsIn) {
      long instructions = periods * (warp.instructions - start.instructions);
      if (periods < WORTHWHILE_PERIODS || !dataSteered.isWorthIt((double) instructions)) {
        return 0;
      }
      warp.launch.stoodInInstructions += instructions;
    }
    for (int at = 0; at < growth.length; at++) {
      int register = start.loop.registers[at];
      for (int lane = 0; lane < Lanes.COUNT; lane++) {
        warp.rows[register][lane] += (int) periods * growth[at][lane];
      }
      // Where the growth itself differs from block to block, those blocks are not alike.
      for (int outer = 0; outer < attempt.dimension; outer++) {
        box.close(
            agree(warp.strides.along(outer, register), attempt.outerStrides[outer][at])
                ? 0
                : 1 << outer);
      }
    }
    warp.output.repeat(
        warp.output.steps() - start.steps, periods, warp.strides.sites.along(attempt.dimension));
    warp.barriersPassed += periods * (warp.barriersPassed - start.barriersPassed);
    warp.instructions += periods * (warp.instructions - start.instructions);
    return periods;
  }

  private void finish(Attempt attempt, long periods) {
    attempts.remove(attempts.size() - 1);
    warp.launch.box.close(1 << attempt.dimension);
    Loop loop = attempt.start.loop;
    if (periods >= WORTHWHILE_PERIODS) {
      loop.jumpedFar();
      jumped = loop;
    } else {
      loop.gainedNothing(periods > 0);
    }
  }

  private void abandon() {
    Attempt attempt = attempts.remove(attempts.size() - 1);
    warp.launch.box.close(1 << attempt.dimension);
    if (attempt.start.loop != jumped) {
      attempt.start.loop.gainedNothing(true);
    }
  }

  private Attempt innermost() {
    return attempts.get(attempts.size() - 1);
  }

  private boolean agree(int[] a, int[] b) {
    int differences = 0;
    for (int left = warp.active; left != 0; left &= left - 1) {
      differences |= a[Lanes.first(left)] ^ b[Lanes.first(left)];
    }
    return differences == 0;
  }
}
