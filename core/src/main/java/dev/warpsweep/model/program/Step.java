package dev.warpsweep.model.program;

import dev.warpsweep.trace.Instruction;
import dev.warpsweep.trace.Site;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a warp does in one go: wait for some scoreboards, issue a run of instructions whose timing
 * the assembler fixed, and end with at most one whose timing depends on the rest of the chip.
 */
public final class Step {
  /** Where loads report that nothing waits for by name. */
  public static final int UNNAMED = Instruction.SCOREBOARDS;

  /**
   * In place of a scoreboard: the warp's current group of operations that are waited for by count.
   */
  public static final int GROUP = -2;

  /** In place of a number of passes: the stretch has a lane for each value that it tells apart. */
  public static final int TURN_FOR_EACH_LANE = -1;

  public enum Action {
    NONE,
    SHARED,
    GLOBAL,
    ATOMIC,
    LOCAL,
    ASYNC_COPY,
    TEXTURE,
    CONSTANT,
    /** A shuffle, which crosses the shared-memory banks without an address. */
    SHUFFLE,
    BARRIER,
    /** A fence: the warp waits for a round trip to L2. */
    FENCE
  }

  public int waitMask;

  /** How many of the newest groups may stay in flight; negative to wait for none. */
  public int groupsLeft = -1;

  public long issueTicks;

  /** How long the run takes a warp that has its scheduler to itself. */
  public long ticks;

  /** The busiest pipe of the stretch, where it is busier than the issue port; else 0. */
  public int pipe;

  public long pipeTicks;

  /** Instructions that take a slot of the load-store unit and return nothing that is timed. */
  public int passes;

  /** The same for the constant cache: loads of parameters, and uniform special registers. */
  public int constantPasses;

  /** How much later its result comes with each {@link #TURN_FOR_EACH_LANE}. */
  public long turnTicks;

  public Action action = Action.NONE;

  /** The action starts this long before the step ends; negative if it must wait its turn. */
  public long actionTicks;

  /** The queue that the action joins. */
  public int gate = MemoryQueue.NONE;

  public int scoreboard = UNNAMED;
  public int readScoreboard = Instruction.NONE;
  public boolean closesGroup;
  public boolean reachesL2;
  public int barrier;
  public int barrierWarps;
  public boolean arrivesOnly;

  public int site;
  public @Nullable Site access;
  public boolean writes;
  public boolean returnsData;
  public boolean skipsL1;
  public boolean evictFirst;
  public boolean addsDoubles;

  /** A constant that is read through the uniform datapath, once for the whole warp. */
  public boolean uniformLoad;

  /** A shared atomic that counts the lanes on a word and adds once for them all. */
  public boolean mergesLanes;

  /** Null at the end of the stretch. */
  public @Nullable Step next;

  public Site access() {
    return Objects.requireNonNull(access);
  }
}
