package dev.warpsweep.model.program;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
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
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Instruction;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Script;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Space;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A kernel's code, compiled into {@link Step}s for one GPU. All that the assembler's own scheduling
 * settles is worked out here once, so that a replay spends its time on memory instructions.
 */
public final class StepProgram {

  private static final long INSTRUCTION_BYTES = 16;
  private static final int LINE_INSTRUCTIONS = 8;

  /** The first step of each stretch. */
  public final Step[] stretches;

  /** What fetching its instructions adds to an SM's first pass through each stretch. */
  public final long[] coldTicks;

  private final Architecture gpu;
  private final Code code;
  private final long[][] pipeTicks;
  private final int[] flopsPerLane;
  private final int timedScoreboards;
  private final int countedScoreboards;

  /** False for an imported trace, which does not say what registers are read. */
  private final boolean knowsRegisterReads;

  /** Whether any step uses groups. */
  public final boolean waitsByCount;

  /** What one warp's script adds up to. {@code pipeTicks} holds the issue port's under NONE. */
  public record Work(long instructions, long flops, long[] pipeTicks) {}

  public StepProgram(Code code, Clock clock) {
    gpu = clock.gpu();
    this.code = code;
    int timed = 0;
    int counted = 0;
    for (Instruction instruction : code.stretches().stream().flatMap(List::stream).toList()) {
      if (actionOf(instruction) != Action.NONE) {
        timed |= bit(instruction.writeScoreboard()) | bit(instruction.readScoreboard());
      }
      counted |= instruction.waitLeaves() > 0 ? instruction.waitMask() : 0;
      counted |= commitsCopies(instruction) ? bit(instruction.writeScoreboard()) : 0;
    }
    knowsRegisterReads =
        code.stretches().stream().flatMap(List::stream).anyMatch(StepProgram::readsRegisters);
    timedScoreboards = timed;
    countedScoreboards = counted;
    waitsByCount =
        counted != 0 || code.sites().stream().anyMatch(site -> site.access() == Access.ASYNC_LOAD);
    int count = code.stretches().size();
    pipeTicks = new long[count][Pipe.COUNT];
    flopsPerLane = new int[count];
    coldTicks = new long[count];
    stretches = IntStream.range(0, count).mapToObj(this::compile).toArray(Step[]::new);
    if (code.stretches().stream().mapToInt(List::size).sum() > LINE_INSTRUCTIONS) {
      // An empty kernel's time covers one line of code. The next comes from DRAM too.
      coldTicks[0] += clock.cycles(Key.L2_LATENCY_CYCLES) + clock.ns(Key.DRAM_LATENCY_NS);
    }
  }

  public static boolean usesTensorCores(Code code) {
    return code.stretches().stream()
        .flatMap(List::stream)
        .anyMatch(i -> Opcode.of(i).pipe() == Pipe.TENSOR);
  }

  public Work workOf(Script script) {
    long[] flops = {0};
    long[] ticks = new long[Pipe.COUNT];
    script.forEachStep(
        (stretch, mask, times) -> {
          flops[0] += times * flopsPerLane[stretch] * Integer.bitCount(mask);
          for (int pipe = 0; pipe < Pipe.COUNT; pipe++) {
            ticks[pipe] += times * pipeTicks[stretch][pipe];
          }
        });
    return new Work(script.instructions(), flops[0], ticks);
  }

  private Step compile(int stretch) {
    List<Instruction> instructions = code.stretches().get(stretch);
    long[] demand = pipeTicks[stretch];
    for (Instruction instruction : instructions) {
      Arrays.setAll(demand, pipe -> demand[pipe] + ticksOn(Pipe.values()[pipe], instruction));
      flopsPerLane[stretch] += flops(instruction);
    }
    Pipe busiest =
        Collections.max(List.of(Pipe.values()), Comparator.comparingLong(p -> demand[p.ordinal()]));
    Cutter cutter = new Cutter(busiest, code.firstSite(stretch));
    instructions.forEach(cutter::add);
    if (instructions.size() == 1 && instructions.get(0).hasGroups()) {
      cutter.first.constantPasses = Step.TURN_FOR_EACH_LANE;
      cutter.first.turnTicks =
          instructions.get(0).writeScoreboard() == Instruction.NONE
              ? 0
              : Clock.cycles(gpu.real(Key.SM_COMPARE_CYCLES));
    }
    double crowding = crowding(demand, singleCycleAluTicks(instructions));
    for (Step step = cutter.first; step != null; step = step.next) {
      step.pipeTicks = Math.round(step.pipeTicks * crowding);
      step.issueTicks =
          busiest == Pipe.NONE ? Math.round(step.issueTicks * crowding) : step.issueTicks;
    }
    long fetchTicks = instructions.size() * Clock.cycles(gpu.real(Key.SM_FETCH_CYCLES));
    long lateTicks = Math.max(0, fetchTicks - cutter.clock);
    if (instructions.size() * INSTRUCTION_BYTES > 1024L * gpu.whole(Key.SM_INSTRUCTION_CACHE_KIB)) {
      // It does not fit in the instruction cache, so every pass is as slow as the first.
      for (Step step = cutter.first; step != null; step = step.next) {
        step.ticks += lateTicks * step.issueTicks / demand[Pipe.NONE.ordinal()];
      }
    } else {
      coldTicks[stretch] = lateTicks;
    }
    return cutter.first;
  }

  /**
   * How much longer than its busiest pipe a stretch holds a scheduler. A warp issues in order, so
   * pipes that are nearly as busy get in each other's way. A norm of their demands stands for that.
   */
  private double crowding(long[] demand, long singleCycleAluTicks) {
    long[] rivals = demand.clone();
    // A pipe that takes one instruction a cycle adds nothing to the issue port's own limit.
    rivals[Pipe.ALU.ordinal()] -= singleCycleAluTicks;
    int fma = Pipe.FMA.ordinal();
    rivals[fma] = demand[fma] > demand[Pipe.NONE.ordinal()] ? demand[fma] : 0;
    int even = Pipe.EVEN_REGISTERS.ordinal();
    int odd = Pipe.ODD_REGISTERS.ordinal();
    rivals[demand[even] < demand[odd] ? even : odd] = 0;
    if (!gpu.truth(Key.SM_MULTIPLY_IN_NORM)) {
      // Integer multiplies already count in the FMA pipe, whose lanes they use.
      rivals[Pipe.FMA_HEAVY.ordinal()] = 0;
    }
    // Special functions wait in a queue of their own, which holds up no other pipe.
    rivals[Pipe.SPECIAL.ordinal()] = 0;
    double most = (double) Arrays.stream(demand).max().orElseThrow();
    double norm = gpu.real(Key.SM_PIPE_NORM);
    double sum =
        Arrays.stream(rivals).mapToDouble(ticks -> StrictMath.pow(ticks / most, norm)).sum();
    return most == 0 ? 1 : Math.max(1, StrictMath.pow(sum, 1 / norm));
  }

  /**
   * The assembler also uses HFMA2 to load a constant, as {@code -RZ * RZ + constant}, which is no
   * arithmetic. Where the trace cannot tell, the {@code .MMA} form is most often that.
   */
  private int flops(Instruction instruction) {
    Opcode opcode = Opcode.of(instruction);
    boolean loadsConstant =
        opcode.is(Mnemonic.HFMA2)
            && (knowsRegisterReads ? !readsRegisters(instruction) : opcode.has("MMA"));
    return loadsConstant ? 0 : opcode.flops();
  }

  private static boolean readsRegisters(Instruction instruction) {
    return !instruction.reads().equals(Instruction.Reads.NONE);
  }

  private long singleCycleAluTicks(List<Instruction> instructions) {
    return instructions.stream()
        .mapToLong(instruction -> ticksOn(Pipe.ALU, instruction))
        .filter(ticks -> ticks <= Clock.cycles(1))
        .sum();
  }

  private long ticksOn(Pipe pipe, Instruction instruction) {
    if (pipe == Pipe.NONE) {
      return issueTicks(instruction);
    }
    if (pipe == Pipe.EVEN_REGISTERS || pipe == Pipe.ODD_REGISTERS) {
      return Clock.cycles(
          pipe == Pipe.EVEN_REGISTERS ? instruction.reads().even() : instruction.reads().odd());
    }
    Opcode opcode = Opcode.of(instruction);
    if (opcode.pipe() == Pipe.FMA_HEAVY && pipe == Pipe.FMA) {
      // An integer multiply also takes its lanes from floating point, where one pipe does both.
      return Clock.cycles(Throughput.FP32.cycles(LanePattern.LANES, gpu));
    }
    return opcode.pipe() == pipe ? Clock.cycles(opcode.pipeCycles(gpu)) : 0;
  }

  /** Cuts one stretch into steps, keeping the clock of a warp that nothing holds up. */
  private final class Cutter {
    final Step first = new Step();
    private final Pipe busiest;
    private final long[] fixedReady = new long[Instruction.SCOREBOARDS];
    private final long[] earliestReady = new long[Instruction.SCOREBOARDS];
    private Step step = first;
    private int site;
    private int mayBeBusy = timedScoreboards | countedScoreboards;
    private long memoryPortFree;
    long clock;

    Cutter(Pipe busiest, int firstSite) {
      this.busiest = busiest;
      site = firstSite;
    }

    void add(Instruction instruction) {
      int waits = instruction.waitMask() & mayBeBusy;
      boolean full =
          Math.max(step.issueTicks, step.pipeTicks) >= Clock.cycles(gpu.real(Key.SM_RUN_CYCLES));
      if (step.action != Action.NONE
          || step.closesGroup
          || full
          || (waits != 0 && step.issueTicks > 0)) {
        cut();
      }
      await(instruction, waits);
      double rejoining =
          Opcode.of(instruction).waitKind() == Wait.RECONVERGENCE
              ? gpu.real(Key.SM_RECONVERGE_CYCLES)
              : 0;
      long stall = Clock.cycles(Math.max(1, instruction.stallCycles()) + rejoining);
      step.issueTicks += issueTicks(instruction);
      step.ticks += stall;
      if (busiest != Pipe.NONE && ticksOn(busiest, instruction) > 0) {
        step.pipe = busiest.ordinal();
        step.pipeTicks += ticksOn(busiest, instruction);
      }
      Action action = actionOf(instruction);
      if (action == Action.NONE) {
        fixed(instruction);
      } else {
        timed(instruction, action, stall);
      }
      site += instruction.sites().size();
      clock += stall;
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
      step.passes += opcode.is(Mnemonic.S2R) ? 1 : 0;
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
          action == Action.BARRIER || action == Action.CONSTANT ? 0 : handOn(instruction);
      step.barrier = instruction.barrier();
      step.barrierWarps = instruction.barrierThreads() / LanePattern.LANES;
      step.arrivesOnly = Opcode.of(instruction).waitKind() == Wait.BARRIER_ARRIVAL;
      List<Site> sites =
          action == Action.ASYNC_COPY
              ? instruction.sites().subList(0, 1)
              : instruction.memorySites();
      for (int index = 0; index < Math.max(1, sites.size()); index++) {
        if (index > 0) {
          cut();
        }
        step.action = sites.isEmpty() ? action : actionOf(sites.get(index), instruction);
        step.actionTicks = stall - lateTicks;
        step.gate = gateOf(step.action);
        boolean counted = (bit(instruction.writeScoreboard()) & countedScoreboards) != 0;
        int named =
            instruction.writeScoreboard() == Instruction.NONE
                ? Step.UNNAMED
                : instruction.writeScoreboard();
        step.scoreboard = counted || action == Action.ASYNC_COPY ? Step.GROUP : named;
        step.closesGroup = counted && index >= sites.size() - 1;
        step.readScoreboard = instruction.readScoreboard();
        if (!sites.isEmpty()) {
          describe(sites.get(index), site + index, instruction);
        }
      }
    }

    /** Returns how long a memory instruction waits behind its warp's earlier ones. */
    private long handOn(Instruction instruction) {
      int storedBytes =
          instruction.sites().stream()
              .filter(each -> each.access().writes())
              .mapToInt(Site::widthBytes)
              .max()
              .orElse(1);
      int furtherWords = (storedBytes - 1) / Integer.BYTES;
      long start = Math.max(clock, memoryPortFree);
      memoryPortFree =
          start
              + Clock.cycles(
                  gpu.real(Key.SM_MEMORY_ISSUE_CYCLES)
                      + furtherWords * gpu.real(Key.SM_MEMORY_WORD_CYCLES));
      return start - clock;
    }

    private void describe(Site access, int number, Instruction instruction) {
      step.site = number;
      step.access = access;
      step.writes = access.access().writes();
      step.returnsData =
          step.writes ? access.access() == Access.ATOMIC : access.access() != Access.PREFETCH;
      step.reachesL2 = access.space() != Space.SHARED && access.space() != Space.CONSTANT;
      step.skipsL1 =
          access.cache() == CacheOperator.L2_ONLY || access.cache() == CacheOperator.VOLATILE;
      step.evictFirst = access.cache() == CacheOperator.STREAMING;
      Opcode opcode = Opcode.of(instruction);
      step.addsDoubles = opcode.has("F64");
      step.uniformLoad = opcode.is(Mnemonic.ULDC) || opcode.is(Mnemonic.LDCU);
      step.mergesLanes = opcode.has("POPC");
    }

    private void expect(long[] ready, int scoreboard, double cycles) {
      if (scoreboard != Instruction.NONE) {
        ready[scoreboard] = Math.max(ready[scoreboard], clock + Clock.cycles(cycles));
      }
    }

    private void cut() {
      step.next = new Step();
      step = step.next;
    }
  }

  private static Action actionOf(Instruction instruction) {
    if (!instruction.memorySites().isEmpty()) {
      return actionOf(instruction.sites().get(0), instruction);
    }
    Opcode opcode = Opcode.of(instruction);
    if (opcode.latency() == Latency.SHUFFLE) {
      return Action.SHUFFLE;
    } else if (opcode.waitKind() == Wait.DEVICE_FENCE) {
      return Action.FENCE;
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
      case NONE, BARRIER, FENCE -> MemoryQueue.NONE;
    };
  }

  /**
   * A multiply with a 64-bit product keeps the dispatch port for all of its four cycles, and
   * turning to another group of a warp's lanes keeps it too.
   */
  private long issueTicks(Instruction instruction) {
    Opcode opcode = Opcode.of(instruction);
    boolean turns = opcode.is(Mnemonic.WARPSYNC) && opcode.hasAny("EXCLUSIVE", "COLLECTIVE");
    return Clock.cycles(
        turns
            ? gpu.real(Key.SM_GROUP_ISSUE_CYCLES)
            : opcode.throughput() == Throughput.WIDE_MULTIPLY ? 4 : 1);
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

  private static boolean commitsCopies(Instruction instruction) {
    return Opcode.of(instruction).waitKind() == Wait.COPY_COMMIT;
  }

  private static int bit(int scoreboard) {
    return scoreboard == Instruction.NONE ? 0 : 1 << scoreboard;
  }
}
