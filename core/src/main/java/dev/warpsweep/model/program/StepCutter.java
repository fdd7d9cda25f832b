package dev.warpsweep.model.program;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import dev.warpsweep.isa.sass.CacheHints;
import dev.warpsweep.isa.sass.Latency;
import dev.warpsweep.isa.sass.Mnemonic;
import dev.warpsweep.isa.sass.Opcode;
import dev.warpsweep.isa.sass.Pipe;
import dev.warpsweep.isa.sass.Throughput;
import dev.warpsweep.isa.sass.Wait;
import dev.warpsweep.model.common.Clock;
import dev.warpsweep.model.program.Step.Action;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.CacheOperator;
import dev.warpsweep.trace.Instruction;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Space;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Cuts one stretch into steps, keeping the clock of a warp that nothing holds up. */
final class StepCutter {
  private final Architecture gpu;
  private final PipeDemand pipes;
  private final int countedScoreboards;
  private final Step first = new Step();
  private final Pipe busiest;
  private final long[] fixedReady = new long[Instruction.SCOREBOARDS];
  private final long[] earliestReady = new long[Instruction.SCOREBOARDS];
  private Step step = first;
  private int number;
  private int site;
  private int mayBeBusy;
  private long memoryPortFree;
  private long clock;

  /**
   * @param busiest the pipe that the stretch needs most
   * @param timedScoreboards a mask of those that the kernel's memory instructions report to
   * @param countedScoreboards a mask of those that it waits for by count
   */
  StepCutter(
      PipeDemand pipes,
      Pipe busiest,
      int firstInstruction,
      int firstSite,
      int timedScoreboards,
      int countedScoreboards) {
    number = firstInstruction;
    first.firstInstruction = number;
    gpu = pipes.gpu();
    this.pipes = pipes;
    this.countedScoreboards = countedScoreboards;
    mayBeBusy = timedScoreboards | countedScoreboards;
    this.busiest = busiest;
    site = firstSite;
  }

  Step first() {
    return first;
  }

  /** How long the instructions so far take such a warp. */
  long ticks() {
    return clock;
  }

  /** {@code beforeClusterArrival} says that its warp next arrives at the cluster's barrier. */
  void add(Instruction instruction, boolean beforeClusterArrival) {
    Optional<AsyncOperation.Kind> async =
        beforeClusterArrival && actionOf(instruction) == Action.FENCE
            ? Optional.of(AsyncOperation.Kind.CLUSTER_FENCE)
            : AsyncOperation.kindOf(instruction);
    boolean awaitsAsync = async.filter(AsyncOperation.Kind::waits).isPresent();
    // A fence within the block waits for all of its warp's loads, whatever it names.
    int named = instruction.waitMask() | (fencesBlock(instruction) ? ~countedScoreboards : 0);
    int waits = named & mayBeBusy;
    boolean full =
        Math.max(step.issueTicks, step.pipeTicks) >= Clock.cycles(gpu.real(Key.SM_RUN_CYCLES));
    if (step.action != Action.NONE
        || step.closesGroup
        || full
        || ((waits != 0 || awaitsAsync || operand(instruction, Access.WAIT) != Instruction.NONE)
            && step.issueTicks > 0)) {
      cut();
    }
    await(instruction, waits);
    long stall = Clock.cycles(Math.max(1, instruction.stallCycles()) + controlCycles(instruction));
    step.issueTicks += pipes.issueTicks(instruction);
    step.dispatchTicks += pipes.dispatchTicks(instruction);
    step.wideMultiplies += Opcode.of(instruction).throughput() == Throughput.WIDE_MULTIPLY ? 1 : 0;
    step.ticks += stall;
    if (busiest != Pipe.NONE && pipes.ticksOn(busiest, instruction) > 0) {
      step.pipe = busiest.ordinal();
      step.pipeTicks += pipes.ticksOn(busiest, instruction);
    }
    step.specialTicks += busiest == Pipe.SPECIAL ? 0 : pipes.ticksOn(Pipe.SPECIAL, instruction);
    Action action = async.isPresent() ? Action.ASYNC : actionOf(instruction);
    noteConstant(instruction, action);
    step.async = async.map(kind -> new AsyncOperation(kind, instruction, site)).orElse(null);
    step.awaitsAsync |= awaitsAsync;
    if (action == Action.NONE) {
      fixed(instruction);
    } else {
      timed(instruction, action, stall);
    }
    step.lastInstruction = number++;
    site += instruction.sites().size();
    clock += stall;
  }

  /** The time of an empty kernel covers the parameters, which are taken to stay in the caches. */
  private void noteConstant(Instruction instruction, Action action) {
    int offset = instruction.constantAddress();
    if (action == Action.CONSTANT) {
      step.uniformLoad = instruction.writeScoreboard() == Instruction.NONE;
    }
    boolean isNewLine =
        offset >= Instruction.constantAddress(1, 0)
            && action != Action.CONSTANT
            && Opcode.of(instruction).latency() != Latency.CONSTANT
            && IntStream.of(step.constantOffsets)
                .noneMatch(other -> (other ^ offset) < Step.CONSTANT_LINE_BYTES);
    if (step.uniformLoad || isNewLine) {
      step.constantOffsets =
          IntStream.concat(IntStream.of(step.constantOffsets), IntStream.of(offset)).toArray();
    }
  }

  /** What an instruction that steers its warp takes beyond its stall count. */
  private double controlCycles(Instruction instruction) {
    Opcode opcode = Opcode.of(instruction);
    boolean readsRegisters = !instruction.reads().equals(Instruction.Reads.NONE);
    boolean isIndirect = opcode.is(Mnemonic.RET) || (opcode.is(Mnemonic.CALL) && readsRegisters);
    if (isIndirect) {
      return gpu.real(Key.SM_INDIRECT_CYCLES);
    } else if (opcode.is(Mnemonic.YIELD)) {
      return gpu.real(Key.SM_YIELD_CYCLES);
    }
    boolean converges =
        opcode.is(Mnemonic.BSYNC) || (opcode.is(Mnemonic.WARPSYNC) && instruction.hasGroups());
    return converges ? gpu.real(Key.SM_CONVERGE_CYCLES) : 0;
  }

  private void await(Instruction instruction, int waits) {
    step.waitMask |= waits & ~countedScoreboards;
    step.groupsLeft =
        (waits & countedScoreboards) != 0 ? instruction.waitLeaves() : step.groupsLeft;
    mayBeBusy &= instruction.waitLeaves() > 0 ? -1 : ~waits;
    long ready = 0;
    for (int left = instruction.waitMask(); left != 0; left &= left - 1) {
      int scoreboard = Integer.numberOfTrailingZeros(left);
      ready = Math.max(ready, fixedReady[scoreboard]);
      // The replay does this waiting, and at least this much passes in it.
      clock = Math.max(clock, instruction.waitLeaves() > 0 ? 0 : earliestReady[scoreboard]);
    }
    step.ticks += Math.max(0, ready - clock);
    clock = Math.max(clock, ready);
  }

  private void fixed(Instruction instruction) {
    Opcode opcode = Opcode.of(instruction);
    step.passes += opcode.is(Mnemonic.S2R) || fencesBlock(instruction) ? 1 : 0;
    step.constantPasses += constantTurns(opcode);
    step.closesGroup = commitsCopies(instruction);
    mayBeBusy |= step.closesGroup ? countedScoreboards : 0;

    double cycles =
        switch (opcode.latency()) {
          case CONSTANT -> gpu.real(Key.CONSTANT_LATENCY_CYCLES);
          case SPECIAL_REGISTER -> gpu.real(Key.SM_SPECIAL_REGISTER_CYCLES);
          case LANE_COMPARE ->
              gpu.real(Key.SM_FUNCTION_CYCLES)
                  + gpu.real(Key.SM_COMPARE_CYCLES) * constantTurns(opcode);
          default ->
              gpu.real(Key.SM_FUNCTION_CYCLES)
                  + (opcode.pipe() == Pipe.SPECIAL ? 0 : opcode.pipeCycles(gpu));
        };
    expect(fixedReady, instruction.writeScoreboard(), cycles);
    expect(fixedReady, instruction.readScoreboard(), gpu.real(Key.SM_OPERAND_READ_CYCLES));
  }

  private void timed(Instruction instruction, Action action, long stall) {
    mayBeBusy |= bit(instruction.writeScoreboard()) | bit(instruction.readScoreboard());
    expect(earliestReady, instruction.writeScoreboard(), gpu.real(Key.SHARED_LATENCY_CYCLES));
    long lateTicks =
        action == Action.BARRIER || action == Action.CONSTANT || action == Action.ASYNC
            ? 0
            : handOn();
    step.barrier = instruction.barrier();
    step.valueSite = operand(instruction, Access.VALUE);
    step.barrierWarps = instruction.barrierThreads() / LanePattern.LANES;
    step.arrivesOnly = Opcode.of(instruction).waitKind() == Wait.BARRIER_ARRIVAL;
    List<Site> sites =
        action == Action.ASYNC_COPY ? instruction.sites().subList(0, 1) : instruction.memorySites();
    for (int index = 0; index < Math.max(1, sites.size()); index++) {
      if (index > 0) {
        cut();
      }
      step.action =
          sites.isEmpty() || action == Action.ASYNC
              ? action
              : actionOf(sites.get(index), instruction);
      step.actionTicks = stall - lateTicks;
      step.source = instruction.source();
      step.gate = step.uniformLoad ? MemoryQueue.NONE : gateOf(step.action);
      boolean counted = (bit(instruction.writeScoreboard()) & countedScoreboards) != 0;
      int named =
          instruction.writeScoreboard() == Instruction.NONE
              ? Step.UNNAMED
              : instruction.writeScoreboard();
      step.scoreboard =
          counted || action == Action.ASYNC_COPY || (action == Action.ASYNC && !sites.isEmpty())
              ? Step.GROUP
              : named;
      step.closesGroup = counted && index >= sites.size() - 1;
      step.readScoreboard = instruction.readScoreboard();
      if (!sites.isEmpty()) {
        describe(sites.get(index), site + index, instruction);
      }
      if (step.looksBack) {
        Step look = step;
        cut();
        step.action = Action.LOOK_BACK;
        step.look = look;
        step.waitMask = look.scoreboard == Step.GROUP ? 0 : bit(look.scoreboard);
        step.groupsLeft = look.scoreboard == Step.GROUP ? 0 : -1;
        step.source = look.source;
      }
    }
  }

  /** Returns how long a memory instruction waits behind its warp's earlier ones. */
  private long handOn() {
    long start = Math.max(clock, memoryPortFree);
    memoryPortFree = start + Clock.cycles(gpu.real(Key.SM_MEMORY_ISSUE_CYCLES));
    return start - clock;
  }

  private void describe(Site access, int number, Instruction instruction) {
    step.site = number;
    step.access = access;
    step.writes = access.access().writes();
    boolean visibleToOthers = access.space() == Space.GLOBAL || access.space() == Space.SHARED;
    step.signals = visibleToOthers && step.writes && access.signals();
    step.waitSite = visibleToOthers ? operand(instruction, Access.WAIT) : Instruction.NONE;
    step.looksBack =
        access.space() == Space.GLOBAL
            && instruction.sites().stream()
                .anyMatch(each -> each.origin() == Site.Origin.LOOK_BACK);
    step.returnsData =
        step.writes ? access.access() == Access.ATOMIC : access.access() != Access.PREFETCH;
    step.reachesL2 =
        !access.access().isBulk()
            && access.space() != Space.SHARED
            && access.space() != Space.CONSTANT;
    step.skipsL1 =
        access.cache() == CacheOperator.L2_ONLY || access.cache() == CacheOperator.VOLATILE;
    step.evictFirst = access.cache() == CacheOperator.STREAMING;
    Opcode opcode = Opcode.of(instruction);
    step.hints = CacheHints.of(opcode);
    step.addsDoubles = opcode.has("F64");
    step.mergesLanes = opcode.has("POPC");
  }

  /** The number of the first operand of a kind that the instruction at hand has, if it has one. */
  private int operand(Instruction instruction, Access kind) {
    for (int index = 0; index < instruction.sites().size(); index++) {
      if (instruction.sites().get(index).access() == kind) {
        return site + index;
      }
    }
    return Instruction.NONE;
  }

  private void expect(long[] ready, int scoreboard, double cycles) {
    if (scoreboard != Instruction.NONE) {
      ready[scoreboard] = Math.max(ready[scoreboard], clock + Clock.cycles(cycles));
    }
  }

  private void cut() {
    step.next = new Step();
    step = step.next;
    step.firstInstruction = number;
    step.lastInstruction = number;
  }

  /** The unit in front of the constant cache serves all that must compare the lanes of a warp. */
  private int constantTurns(Opcode opcode) {
    return switch (opcode.mnemonic()) {
      case MATCH -> opcode.has("ANY") ? gpu.whole(Key.SM_MATCH_VALUES) : 1;
      case LDC, S2UR, REDUX, B2R, BRX -> 1;
      case RET -> 2;
      default -> 0;
    };
  }

  static Action actionOf(Instruction instruction) {
    if (AsyncOperation.kindOf(instruction).isPresent()) {
      return Action.ASYNC;
    } else if (!instruction.memorySites().isEmpty()) {
      return actionOf(instruction.sites().get(0), instruction);
    }
    Opcode opcode = Opcode.of(instruction);
    if (opcode.latency() == Latency.SHUFFLE) {
      return Action.SHUFFLE;
    } else if (opcode.waitKind() == Wait.DEVICE_FENCE) {
      return Action.FENCE;
    } else if (opcode.is(Mnemonic.CCTL) && opcode.has("IVALL")) {
      return Action.INVALIDATE;
    } else if (opcode.is(Mnemonic.NANOSLEEP) && !instruction.sites().isEmpty()) {
      return Action.SLEEP;
    }
    return instruction.barrier() == Instruction.NONE ? Action.NONE : Action.BARRIER;
  }

  private static Action actionOf(Site site, Instruction instruction) {
    boolean atomic = site.access() == Access.ATOMIC || site.access() == Access.REDUCTION;
    boolean copy = site.access() == Access.ASYNC_LOAD && instruction.memorySites().size() == 2;
    return switch (site.space()) {
      case GLOBAL -> copy ? Action.ASYNC_COPY : atomic ? Action.ATOMIC : Action.GLOBAL;
      case SHARED -> Action.SHARED;
      case LOCAL -> Action.LOCAL;
      case CONSTANT -> Action.CONSTANT;
      case TEXTURE -> Action.TEXTURE;
      case OPERAND -> Action.NONE;
    };
  }

  private static int gateOf(Action action) {
    return switch (action) {
      case SHARED, SHUFFLE -> MemoryQueue.SHARED.ordinal();
      case GLOBAL, ATOMIC, LOCAL, ASYNC_COPY -> MemoryQueue.CACHED.ordinal();
      case TEXTURE -> MemoryQueue.TEXTURE.ordinal();
      case CONSTANT -> MemoryQueue.CONSTANT.ordinal();
      case NONE, BARRIER, FENCE, INVALIDATE, SLEEP, LOOK_BACK, ASYNC -> MemoryQueue.NONE;
    };
  }

  private static boolean fencesBlock(Instruction instruction) {
    return Opcode.of(instruction).waitKind() == Wait.BLOCK_FENCE;
  }

  static boolean commitsCopies(Instruction instruction) {
    return Opcode.of(instruction).waitKind() == Wait.COPY_COMMIT;
  }

  static int bit(int scoreboard) {
    return scoreboard == Instruction.NONE ? 0 : 1 << scoreboard;
  }
}
