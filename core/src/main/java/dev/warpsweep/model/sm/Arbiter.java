package dev.warpsweep.model.sm;

import dev.warpsweep.model.common.Clock;
import dev.warpsweep.model.program.MemoryQueue;

/**
 * Says which of an SM's warps runs next. A warp is due in a slot of a wheel of time, or waits at a
 * gate: a pipe or queue that had no room for it. Of those that can run, the oldest block's go
 * first, and they take turns.
 */
public final class Arbiter {
  private static final int SLOT_SHIFT = Clock.SHIFT + 3;
  private static final int SLOTS = 256;
  public static final long SLOT_TICKS = 1L << SLOT_SHIFT;
  static final int NO_GATE = MemoryQueue.NONE;

  /** When each gate has room again. */
  final long[] roomAt;

  // These hold a bit for each warp.
  private final long[] wheel = new long[SLOTS];
  private final long[] waiting;

  /** For each resident block, oldest first: its warps, and those after the last that ran. */
  private final long[] blocks;

  /** A bit for each gate at which some warp waits. */
  private long wanted;

  // Where the latest turn was noted, and what stood there before.
  private int turnAt;
  private long turnBefore;

  private long able;
  private int residentBlocks;

  Arbiter(int gates, int mostBlocks) {
    roomAt = new long[gates];
    waiting = new long[gates];
    blocks = new long[2 * mostBlocks];
  }

  int residentBlocks() {
    return residentBlocks;
  }

  void admit(long warps) {
    blocks[2 * residentBlocks] = warps;
    blocks[2 * residentBlocks++ + 1] = 0;
  }

  /** Forgets the block that a warp is in. */
  void retire(int warp) {
    int at = blockOf(1L << warp);
    System.arraycopy(blocks, at + 2, blocks, at, 2 * --residentBlocks - at);
  }

  /** A warp due beyond the wheel's reach wakes at its far end, and finds it must sleep on. */
  void wakeAt(int warp, long time, long now) {
    wheel[slotOf(Math.min(Math.max(time, now), now + (SLOTS - 1) * SLOT_TICKS))] |= 1L << warp;
  }

  void waitAt(int gate, int warp) {
    waiting[gate] |= 1L << warp;
    wanted |= 1L << gate;
  }

  boolean isWanted(int gate) {
    return waiting[gate] != 0;
  }

  /** Begins the slot that starts at {@code now}. False if no warp can run in it. */
  boolean open(long now) {
    long free = 0;
    for (long left = wanted; left != 0; left &= left - 1) {
      int gate = Long.numberOfTrailingZeros(left);
      free |= waiting[gate] & (roomAt[gate] - now - SLOT_TICKS) >> 63;
    }
    able = free;
    return (free | wheel[slotOf(now)]) != 0;
  }

  /** The next warp to try in the open slot, or -1. */
  int next(long now) {
    long candidates = able | wheel[slotOf(now)];
    if (candidates == 0) {
      return -1;
    }
    int at = blockOf(candidates);
    long later = candidates & blocks[at + 1];
    int warp = Long.numberOfTrailingZeros(later != 0 ? later : candidates & blocks[at]);
    turnBefore = blocks[at + 1];
    turnAt = at + 1;
    blocks[at + 1] = blocks[at] & -2L << warp;
    wheel[slotOf(now)] = 0;
    able = candidates & ~(1L << warp);
    return warp;
  }

  /** Lets a warp through the gate that it waits at, unless others have used up the room. */
  boolean passes(int gate, int warp, long now) {
    if (isShut(gate, now)) {
      // The warp keeps its turn, or every second one would starve.
      blocks[turnAt] = turnBefore;
      return false;
    }
    waiting[gate] &= ~(1L << warp);
    wanted &= waiting[gate] == 0 ? ~(1L << gate) : -1;
    return true;
  }

  /** Whether a gate has no room in the open slot. If so, those who wait there are not tried. */
  boolean isShut(int gate, long now) {
    boolean shut = roomAt[gate] >= now + SLOT_TICKS;
    able &= shut ? ~waiting[gate] : -1;
    return shut;
  }

  /** The warps that may run between two times. */
  long dueIn(long start, long end) {
    long due = 0;
    for (long left = wanted; left != 0; left &= left - 1) {
      due |= waiting[Long.numberOfTrailingZeros(left)];
    }
    for (long now = start; now < end; now += SLOT_TICKS) {
      due |= wheel[slotOf(now)];
    }
    return due;
  }

  private int blockOf(long warps) {
    int at = 0;
    while ((blocks[at] & warps) == 0) {
      at += 2;
    }
    return at;
  }

  private static int slotOf(long time) {
    return (int) (time >> SLOT_SHIFT) & SLOTS - 1;
  }
}
