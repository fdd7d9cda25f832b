package dev.warpsweep.model.sm;

import dev.warpsweep.arch.Key;
import dev.warpsweep.isa.sass.Feature;
import dev.warpsweep.isa.sass.Pipe;
import dev.warpsweep.model.common.Clock;
import dev.warpsweep.model.common.LaunchSetup;
import dev.warpsweep.model.common.SerialUnit;
import dev.warpsweep.model.common.Tally;
import dev.warpsweep.model.l1.Coalescer;
import dev.warpsweep.model.l1.CodeInL2;
import dev.warpsweep.model.l1.FirstFetches;
import dev.warpsweep.model.l1.InstructionCache;
import dev.warpsweep.model.l2.CrossbarPort;
import dev.warpsweep.model.l2.FlowCounts;
import dev.warpsweep.model.l2.Forecast;
import dev.warpsweep.model.program.MemoryQueue;
import dev.warpsweep.model.program.Step;
import dev.warpsweep.model.program.StepProgram;
import dev.warpsweep.trace.BlockRun;
import dev.warpsweep.trace.Instruction;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.WarpCursor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One streaming multiprocessor: its warps take turns at their schedulers, wait for their loads and
 * meet at barriers.
 */
public final class Sm {

  // After the gates of the queues come the port's, and then those of each scheduler's pipes.
  private static final int PORT_GATE = MemoryQueue.values().length;
  private static final int FIRST_PIPE_GATE = PORT_GATE + 1;

  private static final long NO_BARRIER = -1;

  final int number;
  private final CrossbarPort port;
  private final LoadStoreUnit memory;
  final Block[] blocks;
  final Waits waits;

  /** Null in a launch that has no use for them. */
  final @Nullable AsyncUnits async;

  /**
   * Blocks that the dispatcher has handed over, and blocks that have ended, since the last epoch.
   */
  final List<Block> arriving = new ArrayList<>();

  final List<Block> ended = new ArrayList<>();
  private long lastTick;
  private long activeTicks;
  private long warpTicks;

  private final StepProgram program;
  private final Warp[] warps;
  private final Arbiter arbiter;

  private final SerialUnit barriers = new SerialUnit();

  private final FirstFetches firstFetches;

  /** Null if all the code fits, so that only first uses miss. */
  private final @Nullable InstructionCache instructions;

  private final long arrivalTicks;

  private final Tally tally;
  private final int rowsPerPart;

  /** How many parts of the tally each part of the blocks has: see {@link FlowCounts}. */
  private final int phases;

  private final int schedulers;
  private final int warpsPerBlock;
  private final boolean hasClusters;
  private final long runAheadTicks;
  private final long switchPathTicks;
  private final long branchTicks;
  private final long barrierTicks;
  private final long startTicks;
  private int firstScheduler;
  private long starterFree;
  private long activeSince;

  public Sm(
      int number,
      LaunchSetup setup,
      StepProgram program,
      Tally tally,
      Coalescer coalescer,
      GlobalSignals signals,
      CodeInL2 code,
      @Nullable Forecast forecast) {
    this.number = number;
    this.tally = tally;
    Clock clock = setup.clock();
    this.program = program;
    rowsPerPart = setup.rowsPerPart();
    phases = forecast == null ? 1 : FlowCounts.PHASES;
    warpsPerBlock = setup.launch().warpsPerBlock();
    hasClusters = setup.hasClusters();
    schedulers = clock.gpu().whole(Key.SM_SCHEDULERS);
    blocks = new Block[setup.blocksPerSm()];
    boolean hasProducts = program.has(Feature.WARPGROUP_TENSOR);
    Arrays.setAll(
        blocks, place -> new Block(number, place * warpsPerBlock, setup.launch(), hasProducts));
    waits = new Waits(signals, setup.code(), program, clock);
    warps = new Warp[blocks.length * warpsPerBlock];
    Arrays.setAll(
        warps, slot -> new Warp(slot, blocks[slot / warpsPerBlock], program.waitsByCount()));

    port = new CrossbarPort(setup);
    arbiter =
        new Arbiter(
            FIRST_PIPE_GATE + schedulers * Pipe.COUNT,
            blocks.length,
            clock.cycles(Key.SM_PIPE_BACKLOG_CYCLES),
            clock.gpu().plugins().scheduler(clock.gpu().text(Key.SM_SCHEDULING)));

    memory = new LoadStoreUnit(number, setup, warps, port, arbiter, tally, coalescer, forecast);
    async =
        program.usesAsyncUnits() || setup.hasClusters()
            ? new AsyncUnits(setup, port, memory, waits, tally, coalescer)
            : null;
    if (async != null && (setup.hasClusters() || program.has(Feature.CLUSTERS))) {
      memory.distributed = async.distributed;
    }

    firstFetches = new FirstFetches(setup, program, code);
    instructions =
        program.fitsInstructionCache() ? null : new InstructionCache(clock, memory.gpcCache);
    arrivalTicks = clock.cycles(Key.SM_ARRIVAL_CYCLES);
    runAheadTicks = clock.cycles(Key.SM_RUN_AHEAD_CYCLES);
    switchPathTicks = clock.cycles(Key.SM_SWITCH_PATH_CYCLES);
    branchTicks = clock.cycles(Key.SM_BRANCH_CYCLES);
    barrierTicks = clock.cycles(Key.SM_BARRIER_CYCLES);
    startTicks = clock.cycles(Key.LAUNCH_WARP_CYCLES);
  }

  /** Whether nothing more can happen here unless a block arrives or another SM writes something. */
  public boolean isBlocked() {
    for (Block block : blocks) {
      if (!block.isBlocked()) {
        return false;
      }
    }
    return arriving.isEmpty() && hasNothingInFlight();
  }

  /**
   * In words, what the first warp that stands at a barrier, or else at a wait for writes, lacks.
   */
  public Optional<String> firstBlocked(boolean atBarrier) {
    for (Warp warp : warps) {
      Step step = warp.blockedAt;
      if (step != null && (step.action() == Step.Action.BARRIER) == atBarrier) {
        return Optional.of(
            "warp %d of block %d waits at %s for %s"
                .formatted(
                    warp.slot - warp.block.firstWarp,
                    warp.block.number,
                    step.source(),
                    atBarrier
                        ? "warps that never reach its barrier"
                        : async != null && step.awaitsAsync()
                            ? async.shortfall(warp, step)
                            : "a write that never comes"));
      }
    }
    return Optional.empty();
  }

  public boolean isIdle() {
    return arbiter.residentBlocks() == 0 && arriving.isEmpty() && hasNothingInFlight();
  }

  private boolean hasNothingInFlight() {
    return port.isIdle() && (async == null || async.tma.isIdle());
  }

  /**
   * Brings what an epoch will need into the caches of the machine that runs the simulation, which
   * all SMs together outgrow. It changes nothing that is simulated. The caller must store the
   * result, or the JIT compiler drops the reads.
   */
  public long prefetchHost(long start, long end) {
    long due = memory.waitingWarps() | arbiter.dueIn(start, end);
    long sum = port.prefetchHost() + memory.l1.prefetchHost();
    for (; due != 0; due &= due - 1) {
      sum += warps[Long.numberOfTrailingZeros(due)].prefetchHost();
    }
    return sum;
  }

  /** Runs from {@code start} to {@code end}, which are whole slots. */
  public void run(long start, long end) {
    port.receive();
    memory.settle();
    if (async != null) {
      async.settle();
    }
    wakeAnswered(start);
    wakeSignalled(start);
    port.forget(start);
    for (int index = 0; index < arriving.size(); index++) {
      admit(arriving.get(index), start);
    }
    arriving.clear();
    for (long now = start; now < end; now += Arbiter.SLOT_TICKS) {
      if (async != null) {
        async.run(now);
        wakeAnswered(now);
        wakeSignalled(now);
      }
      if (arbiter.open(now)) {
        runSlot(now, end);
      }
    }
  }

  public SmActivity activity() {
    return new SmActivity(
        memory.array.busyTicks(),
        memory.sharedTicks + (async == null ? 0 : async.products.sharedTicks),
        memory.filter.busyTicks(),
        memory.constants.busyTicks(),
        memory.gpcCache.busyTicks(),
        port.busyTicks(),
        async == null ? 0 : async.tma.busyTicks(),
        async == null ? 0 : async.link.busyTicks(),
        activeTicks,
        warpTicks);
  }

  /** When its last block has ended and its last request is answered. */
  public long endTick() {
    return Math.max(lastTick, port.lastTick());
  }

  public CrossbarPort port() {
    return port;
  }

  private void runSlot(long now, long end) {
    for (int slot = arbiter.next(now); slot >= 0; slot = arbiter.next(now)) {
      Warp warp = warps[slot];
      int gate = warp.gate;
      if (gate != Arbiter.NO_GATE) {
        if (!arbiter.passes(gate, slot, now)) {
          continue;
        }
        long resume = Clock.later(warp.time, Clock.later(now, arbiter.roomAt(gate)));
        if (gate < FIRST_PIPE_GATE) {
          stall(warp.firstRow + Objects.requireNonNull(warp.step).site(), resume - warp.time);
        }
        warp.time = resume;
        warp.gate = Arbiter.NO_GATE;
      }
      arbiter.runs(slot);
      advance(warp, now, end);
    }
  }

  /** The gate that keeps a warp from issuing a step at a time, if one does. */
  private int shutGate(Warp warp, Step step, long time, long now, long end) {
    if (arbiter.roomAt(warp.issueGate) > time && arbiter.isShut(warp.issueGate, now)) {
      return warp.issueGate;
    }
    int pipe = gateOf(warp, step.pipe());
    if (arbiter.roomAt(pipe) > time && arbiter.isShut(pipe, now)) {
      return pipe;
    }
    if (step.gate() == Arbiter.NO_GATE) {
      return step.gate();
    }
    // A warp that runs ahead must not take the place that others are waiting for.
    boolean mustQueue =
        arbiter.roomAt(step.gate()) > time + step.ticks() || arbiter.isWanted(step.gate());
    if (mustQueue && arbiter.isShut(step.gate(), now)) {
      return step.gate();
    }
    if (step.reachesL2() && port.isFull()) {
      arbiter.shutUntil(PORT_GATE, end);
      return PORT_GATE;
    }
    return Arbiter.NO_GATE;
  }

  /** The arbiter has a bit for each gate, so the last two pipes of a sixth scheduler share one. */
  private static int gateOf(Warp warp, int pipe) {
    return Math.min(warp.issueGate + pipe, Long.SIZE - 1);
  }

  private void admit(Block block, long now) {
    BlockRun run = Objects.requireNonNull(block.run);
    block.liveWarps = warpsPerBlock;
    if (async != null && !hasClusters) {
      new Cluster().add(block, this, warpsPerBlock);
    }
    activeSince = arbiter.residentBlocks() == 0 ? block.time : activeSince;
    arbiter.admit((-1L >>> (Long.SIZE - warpsPerBlock)) << block.firstWarp);
    starterFree = Math.max(starterFree, block.time);
    for (int index = 0; index < warpsPerBlock; index++) {
      Warp warp = warps[block.firstWarp + index];
      warp.start(run, index);
      warp.scheduler = (warp.slot + firstScheduler) % schedulers;
      warp.issueGate = FIRST_PIPE_GATE + warp.scheduler * Pipe.COUNT;
      if (waits.lookBacks != null) {
        waits.lookBacks.announce(warp);
      }
      warp.firstRow = block.part * phases * rowsPerPart;
      warp.laterPhases = phases - 1;
      warp.step = warp.cursor.nextStep() ? program.firstStep(warp.cursor.stretch()) : null;
      warp.time =
          warp.step == null
              ? starterFree
              : firstFetches.readyAt(warp.cursor.stretch(), starterFree);
      warpTicks -= starterFree;
      starterFree += startTicks;
      arbiter.wakeAt(warp.slot, warp.time, now);
    }
    // Otherwise one scheduler would get the work that only each block's first warp does.
    if (warpsPerBlock % schedulers == 0) {
      firstScheduler = (firstScheduler + 1) % schedulers;
    }
  }

  /** Runs a warp until it must wait, or has gone far enough ahead of the others. */
  private void advance(Warp warp, long now, long end) {
    long time = warp.time;
    long limit = now + runAheadTicks;
    long issued = -1;
    Step step = warp.step;
    while (true) {
      if (step == null || step.waitMask() != 0 || step.groupsLeft() >= 0) {
        long ready = warp.readyFor(step);
        if (ready >= Clock.UNKNOWN) {
          warp.parked = true;
          break;
        }
        if (ready > time) {
          stall(warp.rows[warp.blocker], ready - time);
          time = ready;
        }
      }
      if (step != null && step.waitSite() != Instruction.NONE) {
        long ready = Math.max(warp.writesAt, waits.await(warp, step));
        if (ready == Clock.UNKNOWN) {
          memory.pollInVain(warp, step, now, time);
          break;
        }
        stall(warp.firstRow + step.site(), Math.max(0, ready - time));
        time = Math.max(time, ready);
      }
      if (step != null && step.awaitsAsync()) {
        long ready = Objects.requireNonNull(async).await(warp, step, time);
        if (ready >= Clock.UNKNOWN) {
          break;
        }
        time = ready;
      }
      // A run of stores is booked in one piece: see WriteWindow.
      warp.continuesRun &= time == issued && !port.isFull();
      if (time >= limit && !warp.continuesRun) {
        arbiter.wakeAt(warp.slot, time, now);
        break;
      }
      if (step == null) {
        finish(warp, time, now);
        break;
      }
      if (warp.operandsRead < step.constantOffsets().length) {
        time = memory.readOperands(warp, step, now, time);
        if (warp.operandsRead < step.constantOffsets().length || time >= limit) {
          arbiter.wakeAt(warp.slot, time, now);
          break;
        }
      }
      warp.gate = warp.continuesRun ? Arbiter.NO_GATE : shutGate(warp, step, time, now, end);
      if (warp.gate != Arbiter.NO_GATE) {
        arbiter.waitAt(warp.gate, warp.slot);
        break;
      }
      time = issue(warp, step, time, now);
      issued = time;
      if (waits.lookBacks != null && waits.lookBacks.looksAgain(warp, step, time)) {
        time += warp.walk.tripTicks;
        step = step.look();
        continue;
      }
      // Whether a write can join an earlier one depends on how the warps' writes interleave.
      limit = step.reachesL2() && step.writes() ? now : limit;
      if (step.signals()) {
        waits.signal(warp, step, time);
        wakeSignalled(now);
      }
      long barrier = step.action() == Step.Action.BARRIER ? barrierOf(warp, step) : NO_BARRIER;
      Step done = step;
      step = step.next();
      if (step == null) {
        WarpCursor cursor = warp.cursor;
        int following = cursor.stretch() + 1;
        int lastMask = cursor.mask();
        if (cursor.nextStep()) {
          int stretch = cursor.stretch();
          time += stretch == following ? 0 : branchTicks;
          boolean wakesLanes = (cursor.mask() & ~lastMask) != 0;
          time = firstFetches.readyAt(stretch, time + (wakesLanes ? switchPathTicks : 0));
          step = program.firstStep(stretch);
          if (warp.laterPhases > 0 && program.reachesL2(following - 1)) {
            warp.laterPhases--;
            warp.firstRow += rowsPerPart;
          }
        }
      }
      if (barrier != NO_BARRIER) {
        warp.time = time;
        warp.blockedAt = done.arrivesOnly() ? null : done;
        int barrierWarps = (int) (barrier / Instruction.BARRIERS / LanePattern.LANES);
        release(
            warp.block.arrive(
                (int) (barrier % Instruction.BARRIERS),
                barrierWarps,
                !done.arrivesOnly(),
                warp.slot),
            time,
            now);
        if (!done.arrivesOnly()) {
          warp.step = step;
          return;
        }
      }
    }
    warp.time = time;
    warp.step = step;
  }

  /** The barrier's number plus 16 times its threads, as its operand has them. */
  private static long barrierOf(Warp warp, Step step) {
    if (step.valueSite() == Instruction.NONE) {
      return step.barrier() + (long) Instruction.BARRIERS * LanePattern.LANES * step.barrierWarps();
    }
    boolean arrives = warp.cursor.pattern(step.valueSite()).mask() != 0;
    return arrives ? Integer.toUnsignedLong((int) warp.cursor.base(step.valueSite())) : NO_BARRIER;
  }

  private void wakeAnswered(long now) {
    for (long woken = memory.scoreboards.takeWoken(); woken != 0; woken &= woken - 1) {
      Warp warp = warps[Long.numberOfTrailingZeros(woken)];
      long ready = warp.readyFor(warp.step);
      if (ready < Clock.UNKNOWN) {
        warp.parked = false;
        arbiter.wakeAt(warp.slot, Math.max(ready, warp.time), now);
      }
    }
  }

  private void wakeSignalled(long now) {
    for (long woken = waits.takeWoken(); woken != 0; woken &= woken - 1) {
      Warp warp = warps[Long.numberOfTrailingZeros(woken)];
      arbiter.wakeAt(warp.slot, Math.max(warp.time, warp.writesAt), now);
    }
  }

  /** Issues a step's instructions, and returns when the warp can go on. */
  private long issue(Warp warp, Step step, long ready, long now) {
    long ticks = step.ticks();
    long issueTicks = step.issueTicks();
    long pipeTicks = step.pipeTicks();
    if (async != null) {
      double slowing = async.products.slowing(warp, step, Math.max(ready, now));
      long blocked = async.products.leaveGaps(warp, step, slowing);
      ticks += (long) (slowing * (double) step.dispatchTicks()) + blocked;
      issueTicks += (long) (slowing * (double) issueTicks) + blocked;
      pipeTicks += (long) (slowing * (double) Math.min(pipeTicks, step.dispatchTicks()));
    }
    long time = Clock.later(ready + ticks, arbiter.occupy(warp.issueGate, now, issueTicks));
    warp.operandsRead = 0;
    if (instructions != null) {
      time =
          Clock.later(
              time,
              instructions.fetch(step.firstInstruction(), step.lastInstruction(), now, ready));
    }
    if (step.pipe() != 0) {
      time = Clock.later(time, arbiter.occupy(gateOf(warp, step.pipe()), now, pipeTicks));
    }
    if (step.specialTicks() != 0) {
      // Warps that run in step want special functions at once, however few their loop has.
      int special = gateOf(warp, Pipe.SPECIAL.ordinal());
      arbiter.occupy(special, now, step.specialTicks());
      time = Clock.later(time, arbiter.roomAt(special));
    }
    if (step.groupsLeft() >= 0) {
      warp.waitedGroups = Math.max(warp.waitedGroups, warp.groups - step.groupsLeft());
    }
    if ((step.passes() | step.constantPasses()) != 0) {
      time = memory.pass(warp, step, now, time);
    }
    if (step.action() == Step.Action.BARRIER) {
      time = barriers.take(now, time - step.actionTicks(), arrivalTicks) + step.actionTicks();
    } else if (step.action() == Step.Action.ASYNC) {
      time =
          Objects.requireNonNull(async).execute(warp, step, now, time - step.actionTicks())
              + step.actionTicks();
      wakeSignalled(now);
    } else if (step.action() == Step.Action.SLEEP) {
      time = waits.sleep(warp, step, time);
    } else if (step.action() != Step.Action.NONE && step.action() != Step.Action.LOOK_BACK) {
      time = memory.execute(warp, step, now, time - step.actionTicks()) + step.actionTicks();
    }
    warp.groups += step.closesGroup() ? 1 : 0;
    return time;
  }

  private void stall(int row, long ticks) {
    if (row >= 0 && row < tally.size()) {
      tally.row(row)[Tally.STALL_TICKS] += ticks;
    }
  }

  private void release(long slots, long time, long now) {
    long last = time;
    for (long left = slots; left != 0; left &= left - 1) {
      last = Math.max(last, warps[Long.numberOfTrailingZeros(left)].time);
    }
    for (long left = slots; left != 0; left &= left - 1) {
      Warp warp = warps[Long.numberOfTrailingZeros(left)];
      warp.time = last + barrierTicks;
      warp.blockedAt = null;
      arbiter.wakeAt(warp.slot, warp.time, now);
    }
  }

  private void finish(Warp warp, long time, long now) {
    Block block = warp.block;
    warpTicks += time;
    block.time = Math.max(block.time, time);
    release(block.leave(), time, now);
    if (async != null) {
      async.link.leave(warp, time);
    }
    if (block.liveWarps == 0) {
      lastTick = Math.max(lastTick, block.time);
      arbiter.retire(warp.slot);
      activeTicks += arbiter.residentBlocks() == 0 ? block.time - activeSince : 0;
      block.run = null;
      ended.add(block);
    }
  }
}
