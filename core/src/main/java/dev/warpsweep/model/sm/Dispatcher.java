package dev.warpsweep.model.sm;

import dev.warpsweep.arch.Key;
import dev.warpsweep.model.common.LaunchSetup;
import dev.warpsweep.model.estimate.SampleScaling;
import dev.warpsweep.model.program.StepProgram;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Route;
import java.util.Arrays;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Hands out blocks in order, each to the place on an SM that has been free longest. */
public final class Dispatcher {
  private final StepProgram program;
  private final Iterator<Chunk> chunks;
  private final Sm[] sms;
  private final SampleScaling sample;
  private final PriorityQueue<Block> free =
      new PriorityQueue<>(
          (a, b) ->
              a.time != b.time ? Long.compare(a.time, b.time) : Long.compare(a.ticket, b.ticket));
  private final long intervalTicks;
  private final long refillTicks;
  private @Nullable Chunk chunk;
  private LanePattern[] patterns = {};
  private StepProgram.Work[] work = {};
  private int blockInChunk;
  private long nextStart;
  private long tickets;
  private int resident;
  private long busyTicks;
  private long endedBlocks;

  public Dispatcher(
      LaunchSetup setup,
      StepProgram program,
      Iterator<Chunk> chunks,
      Sm[] sms,
      SampleScaling sample) {
    this.program = program;
    this.chunks = chunks;
    this.sms = sms;
    this.sample = sample;
    intervalTicks = setup.clock().ns(Key.LAUNCH_BLOCK_NS);
    refillTicks = setup.clock().cycles(Key.LAUNCH_REFILL_CYCLES);
    nextStart = setup.startTick();
    // The first wave gives each SM a block, GPC by GPC, and then goes round again.
    List<Sm> order =
        Arrays.stream(sms).sorted(Comparator.comparingInt(sm -> setup.gpcOf(sm.number))).toList();
    for (int place = 0; place < sms[0].blocks.length; place++) {
      for (Sm sm : order) {
        offer(sm.blocks[place]);
      }
    }
    nextChunk();
  }

  public boolean isDone() {
    return chunk == null && resident == 0;
  }

  /** Takes back the blocks that have ended, and starts those that can start before {@code end}. */
  public void dispatch(long start, long end) {
    for (Sm sm : sms) {
      for (int index = 0; index < sm.ended.size(); index++) {
        Block block = sm.ended.get(index);
        sample.ended(block.part, block.shareAtStart);
        block.time += refillTicks;
        offer(block);
        resident--;
        endedBlocks++;
      }
      sm.ended.clear();
    }
    while (chunk != null && !free.isEmpty() && Math.max(nextStart, free.element().time) < end) {
      Block block = free.remove();
      block.time = Math.max(start, Math.max(nextStart, block.time));
      nextStart = block.time + intervalTicks;
      busyTicks += intervalTicks;
      fill(block, chunk);
      sms[block.sm].arriving.add(block);
      resident++;
      if (++blockInChunk == chunk.blocks()) {
        nextChunk();
      }
    }
    sample.pass(end - start, resident, chunk != null);
  }

  public long endedBlocks() {
    return endedBlocks;
  }

  public long busyTicks() {
    return busyTicks;
  }

  private void offer(Block block) {
    block.ticket = tickets++;
    free.add(block);
  }

  private void fill(Block block, Chunk from) {
    block.chunk = from;
    block.patterns = patterns;
    block.number = from.firstBlock() + blockInChunk;
    block.part = sample.partOf(block.number);
    block.shareAtStart = sample.shareTicks();
    int first = blockInChunk * from.warpsPerBlock();
    int[] scripts = from.warpScripts();
    for (int warp = first, same = 1; warp < first + from.warpsPerBlock(); warp++, same++) {
      if (warp + 1 == first + from.warpsPerBlock() || scripts[warp + 1] != scripts[warp]) {
        sample.add(block.part, work[scripts[warp]], same);
        same = 0;
      }
    }
  }

  private void nextChunk() {
    blockInChunk = 0;
    chunk = chunks.hasNext() ? chunks.next() : null;
    if (chunk != null) {
      patterns = chunk.patterns().toArray(LanePattern[]::new);
      IdentityHashMap<Route, StepProgram.Work> byRoute = new IdentityHashMap<>();
      work =
          chunk.scripts().stream()
              .map(script -> byRoute.computeIfAbsent(script.route(), program::workOf))
              .toArray(StepProgram.Work[]::new);
    }
  }
}
