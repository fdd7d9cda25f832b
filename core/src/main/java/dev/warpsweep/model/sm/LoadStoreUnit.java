package dev.warpsweep.model.sm;

import dev.warpsweep.arch.Key;
import dev.warpsweep.model.common.Clock;
import dev.warpsweep.model.common.LaunchSetup;
import dev.warpsweep.model.common.Sectors;
import dev.warpsweep.model.common.SerialUnit;
import dev.warpsweep.model.common.Tally;
import dev.warpsweep.model.l1.CoalescedAccess;
import dev.warpsweep.model.l1.Coalescer;
import dev.warpsweep.model.l1.ConstantCache;
import dev.warpsweep.model.l1.GpcCache;
import dev.warpsweep.model.l1.L1Cache;
import dev.warpsweep.model.l1.L1Hooks;
import dev.warpsweep.model.l1.OperandCache;
import dev.warpsweep.model.l1.PendingLoads;
import dev.warpsweep.model.l1.TextureLayout;
import dev.warpsweep.model.l2.CrossbarPort;
import dev.warpsweep.model.l2.Forecast;
import dev.warpsweep.model.program.MemoryQueue;
import dev.warpsweep.model.program.Step;
import dev.warpsweep.trace.BufferIndex;
import dev.warpsweep.trace.Instruction;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Texture;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An SM's memory instructions: through the coalescer to the shared banks, L1, or the constant
 * cache.
 */
final class LoadStoreUnit {
  private static final int QUADS = LanePattern.LANES / 4;

  /** The data array, which L1 and shared memory have in common. */
  final SerialUnit array = new SerialUnit();

  final SerialUnit filter = new SerialUnit();
  final L1Cache l1;
  final GpcCache gpcCache;
  final ConstantCache constants;
  private final OperandCache[] operands;
  long sharedTicks;

  /** Set in a launch whose shared accesses may lead to other blocks. */
  @Nullable DistributedShared distributed;

  /** L1's look-ups, which also stop while too many requests wait to leave for L2. */
  private final SerialUnit tags = new SerialUnit();

  private final InstructionQueue sharedQueue;
  private final InstructionQueue cachedQueue;
  private final InstructionQueue textureQueue;

  /**
   * The texture unit holds its fetches in order, so one that misses keeps out the rest. For each,
   * this is the last request that it or an earlier one sent to L2.
   */
  private final long[] lastMisses;

  private int oldestFetch;
  private final InstructionQueue constantQueue;
  final Scoreboards scoreboards;
  private final CrossbarPort port;
  private final Tally tally;
  private final Coalescer coalescer;
  private final BufferIndex buffers;
  private final @Nullable TextureLayout[] layouts;
  private final PendingLoads loads;
  final @Nullable RequestLog log;
  private final @Nullable L1Hooks hooks;
  final @Nullable Forecast forecast;
  private final int segmentShift;
  private final long wavefrontTicks;
  private final double partialFillTicks;
  private final long operandReadTicks;
  private final long requestTicks;
  private final long sharedLatency;
  private final long l1Latency;
  private final long l2Latency;
  private final long textureLatency;
  private final long quadTicks;
  private final long slotsOfAScheduler;
  private final int warpsPerBlock;
  private final long localBase;
  private final long localWarpBytes;

  LoadStoreUnit(
      int sm,
      LaunchSetup setup,
      Warp[] warps,
      CrossbarPort port,
      Arbiter arbiter,
      Tally tally,
      Coalescer coalescer,
      @Nullable Forecast forecast) {
    this.forecast = forecast;
    this.tally = tally;
    this.coalescer = coalescer;
    Clock clock = setup.clock();
    buffers = setup.buffers();
    layouts = new TextureLayout[buffers.count()];
    gpcCache = new GpcCache(setup);
    constants = new ConstantCache(clock, gpcCache);
    operands = new OperandCache[clock.gpu().whole(Key.SM_SCHEDULERS)];
    Arrays.setAll(operands, scheduler -> new OperandCache(clock, gpcCache));
    log = setup.listener() == null ? null : new RequestLog(sm, setup, port, setup.listener());
    segmentShift = setup.segmentShift();
    wavefrontTicks = clock.cycles(Key.L1_WAVEFRONT_CYCLES);
    partialFillTicks = wavefrontTicks * clock.gpu().real(Key.L1_PARTIAL_FILL_PASSES);
    operandReadTicks = clock.cycles(Key.SM_OPERAND_READ_CYCLES);
    lastMisses = new long[clock.gpu().whole(Key.TEXTURE_IN_FLIGHT)];
    requestTicks = clock.cycles(Key.L1_REQUEST_CYCLES);
    int places = clock.gpu().whole(Key.L1_QUEUE_REQUESTS);
    sharedQueue = new InstructionQueue(MemoryQueue.SHARED, places, arbiter);
    cachedQueue = new InstructionQueue(MemoryQueue.CACHED, places, arbiter);
    textureQueue =
        new InstructionQueue(
            MemoryQueue.TEXTURE, clock.gpu().whole(Key.TEXTURE_QUEUE_REQUESTS), arbiter);
    constantQueue =
        new InstructionQueue(
            MemoryQueue.CONSTANT, clock.gpu().whole(Key.CONSTANT_QUEUE_REQUESTS), arbiter);
    this.port = port;
    sharedLatency = clock.cycles(Key.SHARED_LATENCY_CYCLES);
    l1Latency = clock.cycles(Key.L1_LATENCY_CYCLES);
    l2Latency = clock.cycles(Key.L2_LATENCY_CYCLES);
    quadTicks = clock.cycles(Key.TEXTURE_QUAD_CYCLES);
    // The GPU's figure is for a whole fetch, and this is for its first quad.
    textureLatency =
        Math.max(0, clock.cycles(Key.TEXTURE_LATENCY_CYCLES) - laterPasses(QUADS * quadTicks));
    scoreboards = new Scoreboards(warps, textureLatency);
    loads = new PendingLoads(port, scoreboards);
    l1 = new L1Cache(setup, port, loads);
    hooks = L1Hooks.attach(sm, setup, l1, port, tally);
    slotsOfAScheduler =
        IntStream.iterate(0, slot -> slot < Long.SIZE, slot -> slot + operands.length)
            .mapToLong(slot -> 1L << slot)
            .sum();
    warpsPerBlock = setup.launch().warpsPerBlock();
    localWarpBytes = setup.warpStacksBytes();
    localBase = setup.stacksAddress(sm, 0);
  }

  /** Passes on the answers that L2 has given. */
  void settle() {
    if (log != null) {
      log.flush();
    }
    loads.settle();
  }

  /** The slots of the warps that have a load in flight. */
  long waitingWarps() {
    long slots = 0;
    for (int load = 0; load < loads.count(); load++) {
      slots |= 1L << Scoreboards.slotOf(loads.waiterOf(load));
    }
    return slots;
  }

  /** Lets a step's instructions that have no address through. Returns when the warp goes on. */
  long pass(Warp warp, Step step, long now, long time) {
    long past = step.passes() == 0 ? time : array.take(now, time, step.passes() * requestTicks);
    int turns =
        step.constantPasses() == Step.TURN_FOR_EACH_LANE
            ? Integer.bitCount(warp.cursor.mask())
            : step.constantPasses();
    return turns == 0
        ? past
        : Math.max(past + turns * step.turnTicks(), constants.pass(turns, now));
  }

  /**
   * Reads those of a step's constant operands that the warp still lacks. Returns when it has them,
   * or else when it should come back for the rest.
   */
  long readOperands(Warp warp, Step step, long now, long start) {
    OperandCache cache = operands[warp.scheduler];
    int[] offsets = step.constantOffsets();
    long time = start;
    for (; warp.operandsRead < offsets.length; warp.operandsRead++) {
      int offset = offsets[warp.operandsRead];
      boolean isLoad = step.uniformLoad() && warp.operandsRead == offsets.length - 1;
      if (isLoad && warp.cursor.pattern(step.site()).mask() == 0) {
        continue;
      }
      long address = isLoad ? warp.cursor.base(step.site()) : offset;
      // An older or imported trace lacks the offset, and so has the use of all sets.
      long named = offset == Instruction.NONE ? address : offset;
      long ready = cache.read(address, named, now, now + Arbiter.SLOT_TICKS, time);
      if (isLoad) {
        tally.row(warp.firstRow + step.site())[Tally.STALL_TICKS] += ready - time;
      }
      time = ready;
      if (!cache.served()) {
        break;
      }
    }
    return time;
  }

  /** Carries out a step's action at {@code time}, and returns when the warp gets past it. */
  long execute(Warp warp, Step step, long now, long time) {
    if (!step.hasAddress()) {
      return withoutAddress(warp, step, now, time);
    }

    LanePattern pattern = warp.cursor.pattern(step.site());
    warp.continuesRun &= pattern.mask() != 0 || step.precedesStore();
    if (pattern.mask() == 0
        && step.action() == Step.Action.ASYNC_COPY
        && warp.cursor.pattern(step.site() + 1).mask() != 0) {
      // A copy of no bytes still fills its place with zeros.
      array.take(now, time, requestTicks);
      writeCopied(warp, step, 0, now, time);
      return time;
    } else if (pattern.mask() == 0) {
      // With every lane predicated off, the instruction still goes down the pipe.
      boolean passes =
          step.access().origin() != Site.Origin.GENERIC && step.action() != Step.Action.CONSTANT;
      array.take(now, time, passes ? requestTicks : 0);
      return time;
    }
    long base = warp.cursor.base(step.site()) + (step.looksBack() ? warp.walk.offsetBytes : 0);
    if (log != null) {
      log.begin(warp, step, time);
    }
    if (hooks != null) {
      hooks.begin(warp.block.number, warp.slot, step.site(), warp.firstRow);
    }
    long past =
        switch (step.action()) {
          case SHARED ->
              distributed == null
                  ? shared(warp, step, pattern, base, now, time)
                  : distributed.access(warp, step, pattern, base, now, time);
          case GLOBAL, ATOMIC -> global(warp, step, pattern, base, now, time);
          case LOCAL -> local(warp, step, pattern, base, now, time);
          case ASYNC_COPY -> copy(warp, step, now, time);
          case TEXTURE -> texture(warp, step, pattern, base, now, time);
          default -> constant(warp, step, pattern, base, now, time);
        };
    if (log != null) {
      log.end();
    }
    if (hooks != null) {
      // Each prefetched line takes a pass of the data array.
      array.take(now, now, hooks.end(now, time) * wavefrontTicks);
    }
    return past;
  }

  /** A parked warp makes no polls, but its first would have brought its flag into L2. */
  void pollInVain(Warp warp, Step step, long now, long time) {
    if (step.reachesL2()) {
      long address = warp.awaitedAddress;
      int sector = (int) (address & ((1 << segmentShift) - 1)) >> Sectors.SHIFT;
      int row = warp.firstRow + tally.rowOf(step.site(), address);
      port.reserve(1);
      port.addBulkPrefetch(address >> segmentShift, 1 << sector, row, now, time);
    }
  }

  private long withoutAddress(Warp warp, Step step, long now, long time) {
    if (step.action() == Step.Action.INVALIDATE) {
      l1.invalidate();
      return time;
    }
    long start = array.take(now, time, requestTicks);
    if (step.action() == Step.Action.SHUFFLE) {
      sharedTicks += requestTicks;
      queueShared(warp, step, -1, start, start + sharedLatency);
      return time;
    }
    return start + 2 * l2Latency;
  }

  long shared(Warp warp, Step step, LanePattern pattern, long base, long now, long time) {
    CoalescedAccess access = coalescer.shared(pattern, base, step.access(), step.mergesLanes());
    int row = warp.firstRow + step.site();
    countShared(row, access);
    long ticks = Math.max(requestTicks, access.wavefronts() * wavefrontTicks);
    sharedTicks += ticks;
    long start = array.take(now, time, ticks);
    queueShared(warp, step, row, start, start + laterPasses(ticks) + sharedLatency);
    return time;
  }

  /** Books a shared access that leaves its queue at {@code start}. */
  void queueShared(Warp warp, Step step, int row, long start, long ready) {
    issued(warp, step, row, start, ready);
    sharedQueue.add(start);
  }

  private long global(Warp warp, Step step, LanePattern pattern, long base, long now, long time) {
    int widthBytes = step.access().widthBytes();
    CoalescedAccess access =
        step.action() == Step.Action.ATOMIC
            ? coalescer.atomic(pattern, base, widthBytes)
            : coalescer.global(pattern, base, widthBytes);
    return throughL1(
        warp, step, access, base, warp.firstRow + tally.rowOf(step.site(), base), 1, now, time);
  }

  private long local(Warp warp, Step step, LanePattern pattern, long base, long now, long time) {
    int widthBytes = step.access().widthBytes();
    CoalescedAccess access = coalescer.local(pattern, base, widthBytes);
    long address = localBase + warp.slot * localWarpBytes + ((base >> 2) << Coalescer.LINE_SHIFT);
    return throughL1(
        warp, step, access, address, warp.firstRow + step.site(), (widthBytes + 3) >> 2, now, time);
  }

  private long copy(Warp warp, Step step, long now, long time) {
    LanePattern from = warp.cursor.pattern(step.site());
    LanePattern to = warp.cursor.pattern(step.site() + 1);
    long base = warp.cursor.base(step.site());
    long target = warp.cursor.base(step.site() + 1);
    int row = warp.firstRow + tally.rowOf(step.site(), base);
    if (step.skipsL1()) {
      CoalescedAccess access = coalescer.directCopy(from, base, to, target);
      countShared(warp.firstRow + step.site() + 1, access);
      return throughL1(warp, step, access, base, row, 1, now, time);
    }
    int widthBytes = step.access().widthBytes();
    writeCopied(warp, step, coalescer.global(from, base, widthBytes).segments(), now, time);
    return throughL1(warp, step, coalescer.global(from, base, widthBytes), base, row, 1, now, time);
  }

  /** Each line that is read is written in a wavefront of its own, in the slot of its look-up. */
  private void writeCopied(Warp warp, Step step, int lines, long now, long time) {
    int site = step.site() + 1;
    CoalescedAccess written =
        coalescer.shared(warp.cursor.pattern(site), warp.cursor.base(site), step.access(), false);
    countShared(warp.firstRow + site, written);
    tally.row(warp.firstRow + site)[Tally.WAVEFRONTS] += Math.max(0, lines - written.wavefronts());
    array.take(now, time, written.wavefronts() * wavefrontTicks);
  }

  /** {@code words} requests of one shape, a line apart: several only for a wide local access. */
  private long throughL1(
      Warp warp,
      Step step,
      CoalescedAccess access,
      long address,
      int row,
      long words,
      long now,
      long time) {
    long[] counts = tally.row(row);
    access.countCached(counts, step.writes(), words, 1);
    long slots = words * access.slots(step.writes());
    long ticks = Math.max(requestTicks, slots * wavefrontTicks);
    // A copy round L1 only passes its tags. Its data lands without taking a pass from others.
    boolean usesArray = step.action() != Step.Action.ASYNC_COPY || !step.skipsL1();
    long start = tags.take(port.roomAt(now), time, ticks);
    start = usesArray ? Clock.later(start, array.take(now, time, ticks)) : start;
    long ready = start + laterPasses(ticks) + l1Latency;
    long added = port.nextRequest();
    long wholeLines = port.wholeLines();
    if (step.writes() && step.action() != Step.Action.ATOMIC) {
      l1.writes.open(warp.scheduler, rivalsOf(warp), warp.continuesRun, added, time, start, ticks);
      warp.continuesRun = step.precedesStore() && access.hasPartialSectors();
    }
    for (int word = 0; word < words; word++) {
      long segment = firstSegmentOf((address >> Coalescer.LINE_SHIFT) + word);
      ready =
          Clock.later(
              ready,
              l1.access(
                  Scoreboards.waiter(warp, step), step, access, segment, row, counts, now, start));
    }
    issued(warp, step, row, start, ready);
    tellForecast(row, added);
    // Traffic with L2 uses the data array too. Filling a whole line takes one pass, and writing one
    // through takes two. Part of a line can use banks that other passes leave idle, so a partial
    // write is free and a partial fill takes a share of a pass.
    long whole = port.wholeLines() - wholeLines;
    long partial = port.nextRequest() - added - whole;
    long trafficTicks =
        step.writes()
            ? 2 * whole * wavefrontTicks
            : whole * wavefrontTicks + (long) (partial * partialFillTicks);
    array.take(now, now, step.action() == Step.Action.ASYNC_COPY ? 0 : trafficTicks);
    cachedQueue.add(start);
    return time;
  }

  private int rivalsOf(Warp warp) {
    long waiting =
        cachedQueue.waitingWarps() & (slotsOfAScheduler << (warp.slot % operands.length));
    return Long.bitCount((waiting >>> warp.block.firstWarp) << -warpsPerBlock);
  }

  private long texture(Warp warp, Step step, LanePattern pattern, long base, long now, long time) {
    int buffer = Texture.bufferOf(base);
    TextureLayout layout = layoutOf(buffer);
    CoalescedAccess access = coalescer.texture(pattern, base, layout);
    int row = warp.firstRow + tally.rowOfBuffer(step.site(), buffer);
    long[] counts = tally.row(row);
    counts[Tally.INSTRUCTIONS]++;
    counts[Tally.REQUESTS] += access.requests();
    counts[Tally.SECTORS] += access.sectors();
    long ticks = access.slots() * quadTicks;
    long room = Math.max(port.roomAt(now), port.doneAt(lastMisses[oldestFetch], now));
    long start = filter.take(room, time, ticks);
    long added = port.nextRequest();
    long segment = firstSegmentOf(layout.addressOf(base) >> Coalescer.LINE_SHIFT);
    long filled =
        l1.access(Scoreboards.waiter(warp, step), step, access, segment, row, counts, now, start);
    long earlierMiss = lastMisses[(oldestFetch == 0 ? lastMisses.length : oldestFetch) - 1];
    lastMisses[oldestFetch] = port.nextRequest() > added ? port.nextRequest() - 1 : earlierMiss;
    oldestFetch = oldestFetch + 1 == lastMisses.length ? 0 : oldestFetch + 1;
    issued(warp, step, row, start, Math.max(filled, start + laterPasses(ticks)) + textureLatency);
    textureQueue.add(start);
    tellForecast(row, added);
    return time;
  }

  private TextureLayout layoutOf(int buffer) {
    if (buffer >= layouts.length || layouts[buffer] == null) {
      layouts[buffer] = TextureLayout.of(buffers, buffer);
    }
    return layouts[buffer];
  }

  private long constant(Warp warp, Step step, LanePattern pattern, long base, long now, long time) {
    int row = warp.firstRow + step.site();
    long[] counts = tally.row(row);
    counts[Tally.INSTRUCTIONS]++;
    if (!step.uniformLoad()) {
      long ready = constants.read(coalescer.constant(pattern), base, counts, now, time);
      constantQueue.add(constants.freeAt());
      issued(warp, step, row, time, ready);
    }
    return time;
  }

  private long firstSegmentOf(long line) {
    return line << (Coalescer.LINE_SHIFT - segmentShift);
  }

  private void countShared(int row, CoalescedAccess access) {
    access.countShared(tally.row(row), 1);
  }

  void tellForecast(int row, long firstRequest) {
    if (forecast != null) {
      forecast.issued(row, port.nextRequest() - firstRequest);
    }
  }

  /** Books the scoreboards of an instruction that leaves its queue at {@code start}. */
  private void issued(Warp warp, Step step, int row, long start, long ready) {
    if (!step.writes() || step.scoreboard() != Step.UNNAMED) {
      int scoreboard = warp.scoreboardOf(step);
      warp.hold(scoreboard, ready);
      warp.rows[scoreboard] = row;
    }
    if (step.readScoreboard() != Instruction.NONE) {
      warp.hold(step.readScoreboard(), start + operandReadTicks);
      warp.rows[step.readScoreboard()] = row;
    }
  }

  /** What a request's passes after the first add to its latency: twice what they hold the unit. */
  private long laterPasses(long ticks) {
    return 2 * (ticks - requestTicks);
  }
}
