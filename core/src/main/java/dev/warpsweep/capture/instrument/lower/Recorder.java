package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.ChunkBuilder;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.WarpRecorder;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Turns the logs of a launch's blocks into chunks of a trace. One thread may use it at a time. */
public final class Recorder implements AutoCloseable {
  /** Plans are forgotten once they hold this many numbers, which only irregular paths reach. */
  private static final long PLAN_VALUES = 1 << 22;

  private final Lowering lowering;
  private final Planner planner;
  private final ChunkBuilder chunks;
  private final WarpRecorder recorder;
  private final WarpLog[] warps;
  private final Map<Long, Plan> plans = new HashMap<>();
  private final long[] lanes = new long[LanePattern.LANES];
  private final LanePattern[] lastPattern;
  private long planValues;

  Recorder(Lowering lowering, int warpsPerBlock, Consumer<Chunk> sink) {
    this.lowering = lowering;
    recorder = new WarpRecorder(lowering.code());
    planner = new Planner(lowering);
    chunks = new ChunkBuilder(lowering.code(), warpsPerBlock, sink);
    LanePattern[] lastLogged = emptyPatterns(lowering.kernel.sites().size());
    warps =
        Stream.generate(() -> new WarpLog(lastLogged, lowering.predicatedArms))
            .limit(warpsPerBlock)
            .toArray(WarpLog[]::new);
    lastPattern = emptyPatterns(lowering.bindings.length);
  }

  /** The log of a warp of the block at hand. It is the same object for every block. */
  public WarpLog warp(int warpInBlock) {
    return warps[warpInBlock];
  }

  /** Takes the logs as those of a block, and clears them. Blocks must come in rising order. */
  public void endBlock(long block) {
    chunks.beginBlock(block);
    for (WarpLog log : warps) {
      Plan plan = planOf(log);
      plan.apply(log, lanes, lastPattern);
      if (lowering.hasRounds()) {
        Rounds.record(lowering, plan, log.groups, recorder);
      } else {
        plan.record(lowering.code(), recorder);
      }
      chunks.addWarp(recorder.finish());
      log.clear();
    }
  }

  @Override
  public void close() {
    chunks.flush();
  }

  private Plan planOf(WarpLog log) {
    Plan plan = plans.get(log.hash);
    if (plan == null
        || !Arrays.equals(log.path.buffer, 0, log.path.size(), plan.path, 0, plan.path.length)) {
      if (planValues > PLAN_VALUES) {
        plans.clear();
        planValues = 0;
      }
      plan = planner.plan(log);
      plans.put(log.hash, plan);
      planValues += plan.size();
    }
    return plan;
  }

  private static LanePattern[] emptyPatterns(int count) {
    return Collections.nCopies(count, LanePattern.EMPTY).toArray(LanePattern[]::new);
  }
}
