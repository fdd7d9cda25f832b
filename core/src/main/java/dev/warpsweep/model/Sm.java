package dev.warpsweep.model;

import dev.warpsweep.arch.Key;
import dev.warpsweep.trace.Chunk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * One streaming multiprocessor: its warps take turns at their schedulers, wait for their loads and
 * meet at barriers. A wheel of time slots, with a bit for each warp, says who runs next.
 */
final class Sm {
  private static final int SLOT_SHIFT = Clock.SHIFT + 3;
  private static final int SLOTS = 256;
  static final long SLOT_TICKS = 1L << SLOT_SHIFT;

  /** A warp that is not held up runs on this far before the others get a turn. */
  private static final long RUN_AHEAD_TICKS = Clock.cycles(Tune.of("ahead", 24));

  final int number;
  final Port port;
  final LoadStoreUnit memory;
  final Block[] blocks;

  /**
   * Blocks that the dispatcher has handed over, and blocks that have ended, since the last epoch.
   */
  final List<Block> arriving = new ArrayList<>();

  final List<Block> ended = new ArrayList<>();
  long lastTick;
  long activeTicks;
  long warpTicks;

  private final Step[] stretches;
  private final Warp[] warps;
  private final long[] wheel = new long[SLOTS];

  /** Each scheduler's pipes, its issue port first; then the units that memory instructions need. */
  private final Unit[] units;

  private final int firstMemoryUnit;

  /** Stands for the port, which once full stays so for the rest of the epoch. */
  private final Unit portGate = new Unit();

  private final Unit barriers = new Unit();

  /** The slots of each resident block's warps, oldest block first. */
  private final long[] byAge;

  private final long[] coldTicks;

  /** When each stretch's instructions are first here; 0 if no warp has asked for them yet. */
  private final long[] fetchedAt;

  private final long arrivalTicks;

  /** A bit for each unit that some warp waits for. */
  private long wanted;

  private static final boolean BY_AGE = Tune.of("age", 1) > 0;

  private final Tally tally;
  private final int rowsPerPart;
  private final int warpsPerBlock;
  private final long branchTicks;
  private final long barrierTicks;
  private final long startTicks;
  private long starterFree;
  private int residentBlocks;
  private long activeSince;

  Sm(int number, Setup setup, Tally tally, Coalescer coalescer) {
    this.number = number;
    this.tally = tally;
    Clock clock = setup.clock();
    stretches = setup.schedule().stretches;
    rowsPerPart = setup.rowsPerPart();
    warpsPerBlock = setup.launch().warpsPerBlock();
    int schedulers = clock.gpu().whole(Key.SM_SCHEDULERS);
    blocks = new Block[setup.occupancy().blocksPerSm()];
    Arrays.setAll(blocks, place -> new Block(number, place * warpsPerBlock));
    warps = new Warp[blocks.length * warpsPerBlock];
    Arrays.setAll(
        warps,
        slot ->
            new Warp(
                slot,
                slot % schedulers * Pipe.COUNT,
                blocks[slot / warpsPerBlock],
                setup.schedule().waitsByCount));

    port = new Port(clock, setup.l1Sets() * clock.gpu().whole(Key.L1_WAYS));
    memory = new LoadStoreUnit(number, setup, port, tally, coalescer);
    firstMemoryUnit = schedulers * Pipe.COUNT;
    units =
        Stream.concat(
                Stream.generate(Unit::new).limit(firstMemoryUnit),
                Stream.of(memory.array, memory.filter, memory.constants.lookup, portGate))
            .toArray(Unit[]::new);
    for (int unit = 0; unit < firstMemoryUnit; unit++) {
      units[unit].queueTicks = Clock.cycles(Tune.of("iq", 8));
    }
    byAge = new long[blocks.length];
    coldTicks = setup.schedule().coldTicks;
    fetchedAt = new long[coldTicks.length];
    arrivalTicks = clock.cycles(Key.SM_ARRIVAL_CYCLES);
    branchTicks = clock.cycles(Key.SM_BRANCH_CYCLES);
    barrierTicks = clock.cycles(Key.SM_BARRIER_CYCLES);
    startTicks = clock.cycles(Key.LAUNCH_WARP_CYCLES);
  }

  boolean isIdle() {
    return residentBlocks == 0 && arriving.isEmpty() && port.answered == port.added;
  }

  /**
   * Has the host fetch what an epoch will need. All SMs together outgrow its caches, and reads that
   * decide nothing overlap. The result is only there to be kept.
   */
  long fetch(long start, long end) {
    long due = memory.l1.waitingWarps();
    for (long left = wanted; left != 0; left &= left - 1) {
      due |= units[Long.numberOfTrailingZeros(left)].waiting;
    }
    for (long now = start; now < end; now += SLOT_TICKS) {
      due |= wheel[(int) (now >> SLOT_SHIFT) & SLOTS - 1];
    }
    long sum = port.fetch() + memory.l1.fetch();
    for (; due != 0; due &= due - 1) {
      sum += warps[Long.numberOfTrailingZeros(due)].fetch();
    }
    return sum;
  }

  /**
   * Runs from {@code start} to {@code end}, which are whole slots, and sends what can leave by
   * then.
   */
  void run(long start, long end) {
    lastTick = Math.max(lastTick, port.receive());
    for (long woken = memory.settle(warps); woken != 0; woken &= woken - 1) {
      Warp warp = warps[Long.numberOfTrailingZeros(woken)];
      long ready = warp.readyFor(warp.step);
      if (ready < Clock.UNKNOWN) {
        warp.parked = false;
        wakeAt(warp, Math.max(start, Math.max(ready, warp.time)), start);
      }
    }
    for (int index = 0; index < arriving.size(); index++) {
      admit(arriving.get(index), start);
    }
    arriving.clear();
    for (long now = start; now < end; now += SLOT_TICKS) {
      int slot = (int) (now >> SLOT_SHIFT) & SLOTS - 1;
      if ((wheel[slot] | wanted) != 0) {
        runSlot(slot, now, start, end);
      }
    }
    port.send(start, end);
  }

  /** Of the warps that are due, and those whose unit has room again, the oldest goes first. */
  private void runSlot(int slot, long now, long start, long end) {
    while (true) {
      long able = wheel[slot];
      for (long left = wanted; left != 0; left &= left - 1) {
        Unit unit = units[Long.numberOfTrailingZeros(left)];
        able |= unit.hasRoomAt(now + SLOT_TICKS - 1) ? unit.waiting : 0;
      }
      if (able == 0) {
        return;
      }
      Warp warp = warps[oldestOf(able)];
      wheel[slot] &= ~(1L << warp.slot);
      if (warp.unit >= 0) {
        Unit unit = units[warp.unit];
        unit.waiting &= ~(1L << warp.slot);
        wanted &= unit.waiting == 0 ? ~(1L << warp.unit) : -1;
        long resume = Math.max(warp.time, Math.max(now, unit.freeAt - unit.queueTicks));
        stall(
            warp.unit >= firstMemoryUnit
                ? warp.firstRow + Objects.requireNonNull(warp.step).site
                : -1,
            resume - warp.time);
        warp.time = resume;
        warp.unit = -1;
      }
      advance(warp, now, start, end);
    }
  }

  private int oldestOf(long slots) {
    if (BY_AGE && (slots & slots - 1) != 0) {
      for (int index = 0; index < residentBlocks; index++) {
        if ((slots & byAge[index]) != 0) {
          return Long.numberOfTrailingZeros(slots & byAge[index]);
        }
      }
    }
    return Long.numberOfTrailingZeros(slots);
  }

  /** The unit that has no room for a step at a time, or -1. */
  private int fullUnit(Warp warp, Step step, long time, long start, long end) {
    if (!units[warp.scheduler].hasRoomAt(time)) {
      return warp.scheduler;
    }
    if (step.pipe != 0 && !units[warp.scheduler + step.pipe].hasRoomAt(time)) {
      return warp.scheduler + step.pipe;
    }
    if (step.access == null && step.action != Step.Action.SHUFFLE) {
      return -1;
    }
    int unit =
        firstMemoryUnit
            + (step.action == Step.Action.TEXTURE
                ? 1
                : step.action == Step.Action.CONSTANT ? 2 : 0);
    if (!units[unit].hasRoomAt(time + step.ticks)) {
      return unit;
    }
    if (step.reachesL2 && port.mayBeFull() && !port.send(start, end)) {
      portGate.freeAt = end;
      return firstMemoryUnit + 3;
    }
    return -1;
  }

  private void admit(Block block, long now) {
    Chunk chunk = Objects.requireNonNull(block.chunk);
    int first = (int) (block.number - chunk.firstBlock()) * warpsPerBlock;
    block.liveWarps = warpsPerBlock;
    byAge[residentBlocks] = -1L >>> -warpsPerBlock << block.firstWarp;
    activeSince = residentBlocks++ == 0 ? block.time : activeSince;
    starterFree = Math.max(starterFree, block.time);
    for (int index = 0; index < warpsPerBlock; index++) {
      Warp warp = warps[block.firstWarp + index];
      warp.start(chunk, block.patterns, first + index);
      warp.firstRow = block.part * rowsPerPart;
      warp.step = warp.stretches.length == 0 ? null : stretches[warp.stretches[0]];
      warp.time = warp.step == null ? starterFree : fetched(warp.stretches[0], starterFree);
      warpTicks -= starterFree;
      starterFree += startTicks;
      wakeAt(warp, warp.time, now);
    }
  }

  /** Runs a warp until it must wait, or has gone far enough ahead of the others. */
  private void advance(Warp warp, long now, long start, long end) {
    long time = warp.time;
    long limit = now + RUN_AHEAD_TICKS;
    Step step = warp.step;
    while (true) {
      if (step == null || step.waitMask != 0 || step.groupsLeft >= 0) {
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
      if (time >= limit) {
        wakeAt(warp, time, now);
        break;
      }
      if (step == null) {
        finish(warp, time, now);
        break;
      }
      warp.unit = fullUnit(warp, step, time, start, end);
      if (warp.unit >= 0) {
        units[warp.unit].waiting |= 1L << warp.slot;
        wanted |= 1L << warp.unit;
        break;
      }
      time = issue(warp, step, time, now);
      Step done = step;
      step = step.next;
      if (step == null && ++warp.stretch < warp.stretches.length) {
        int stretch = warp.stretches[warp.stretch];
        time += stretch == warp.stretches[warp.stretch - 1] + 1 ? 0 : branchTicks;
        time = fetched(stretch, time);
        step = stretches[stretch];
      }
      if (done.action == Step.Action.BARRIER) {
        warp.time = time;
        release(warp.block.arrive(done, warp.slot), time, now);
        if (!done.arrivesOnly) {
          warp.step = step;
          return;
        }
      }
    }
    warp.time = time;
    warp.step = step;
  }

  /** Issues a step's instructions, and returns when the warp can go on. */
  private long issue(Warp warp, Step step, long ready, long now) {
    long time = Math.max(ready + step.ticks, occupy(warp.scheduler, now, step.issueTicks));
    if (step.pipe != 0) {
      time = Math.max(time, occupy(warp.scheduler + step.pipe, now, step.pipeTicks));
    }
    if (step.groupsLeft >= 0) {
      warp.waitedGroups = Math.max(warp.waitedGroups, warp.groups - step.groupsLeft);
    }
    if (step.passes != 0) {
      memory.pass(now, time, step.passes);
    }
    if (step.action == Step.Action.BARRIER) {
      time = barriers.take(now, time - step.actionTicks, arrivalTicks) + step.actionTicks;
    } else if (step.action != Step.Action.NONE) {
      time = memory.execute(warp, step, now, time - step.actionTicks) + step.actionTicks;
    }
    warp.groups += step.closesGroup ? 1 : 0;
    return time;
  }

  private long occupy(int pipe, long now, long ticks) {
    return units[pipe].take(now, now, ticks) + ticks;
  }

  private long fetched(int stretch, long time) {
    if (fetchedAt[stretch] == 0) {
      fetchedAt[stretch] = time + coldTicks[stretch] + 1;
    }
    return Math.max(time, fetchedAt[stretch] - 1);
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
      wakeAt(warp, warp.time, now);
    }
  }

  private void finish(Warp warp, long time, long now) {
    Block block = warp.block;
    warpTicks += time;
    block.time = Math.max(block.time, time);
    release(block.leave(), time, now);
    if (block.liveWarps == 0) {
      lastTick = Math.max(lastTick, block.time);
      int age = 0;
      while ((byAge[age] >>> warp.slot & 1) == 0) {
        age++;
      }
      System.arraycopy(byAge, age + 1, byAge, age, residentBlocks - age - 1);
      activeTicks += --residentBlocks == 0 ? block.time - activeSince : 0;
      block.chunk = null;
      ended.add(block);
    }
  }

  /** A warp due beyond the wheel's reach wakes at its far end, and finds it must sleep on. */
  private void wakeAt(Warp warp, long time, long now) {
    long slot = Math.min(Math.max(time, now) >> SLOT_SHIFT, (now >> SLOT_SHIFT) + SLOTS - 1);
    wheel[(int) slot & SLOTS - 1] |= 1L << warp.slot;
  }
}
