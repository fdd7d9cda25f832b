package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.ChunkBuilder;
import dev.warpsweep.trace.WarpRecorder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/** Turns the logs of a launch's warps into chunks of a trace. One thread may use it at a time. */
public final class LogRecorder {
  /** Plans are forgotten once they hold this many numbers, which only irregular paths reach. */
  private static final long PLAN_VALUES = 1 << 22;

  private final Lowering lowering;
  private final ChunkBuilder chunks;
  private final WarpRecorder recorder;
  private final WarpLog log;
  private final Map<Long, WarpPlan> plans = new HashMap<>();
  private long planValues;

  public LogRecorder(Lowering lowering, int warpsPerBlock, Consumer<Chunk> sink) {
    this.lowering = lowering;
    recorder = new WarpRecorder(lowering.code());
    chunks = new ChunkBuilder(lowering.code(), warpsPerBlock, sink);
    log = new WarpLog(lowering);
  }

  /** Blocks must come in rising order, each followed by all its warps. */
  public void beginBlock(long block) {
    chunks.beginBlock(block);
  }

  /**
   * Adds the block's next warp, whose log {@code writer} fills.
   *
   * @throws NotLowerable if the log does not tell exactly what the warp did
   */
  public void addWarp(Consumer<WarpLog> writer) {
    log.clear();
    writer.accept(log);
    plan().record(log, recorder);
    chunks.addWarp(recorder.finish());
  }

  /** Call it after the last block. */
  public void finish() {
    chunks.flush();
  }

  private WarpPlan plan() {
    WarpPlan plan = plans.get(log.hash);
    if (plan == null
        || !Arrays.equals(log.path.buffer, 0, log.path.size(), plan.path, 0, plan.path.length)) {
      if (planValues > PLAN_VALUES) {
        plans.clear();
        planValues = 0;
      }
      plan = WarpPlanner.plan(lowering, log);
      plans.put(log.hash, plan);
      planValues += plan.size();
    }
    return plan;
  }
}
