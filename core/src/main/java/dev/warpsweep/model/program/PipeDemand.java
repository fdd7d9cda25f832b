package dev.warpsweep.model.program;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import dev.warpsweep.isa.sass.Mnemonic;
import dev.warpsweep.isa.sass.Opcode;
import dev.warpsweep.isa.sass.Pipe;
import dev.warpsweep.isa.sass.Throughput;
import dev.warpsweep.isa.sass.WarpgroupProduct;
import dev.warpsweep.model.common.Clock;
import dev.warpsweep.trace.Instruction;
import dev.warpsweep.trace.LanePattern;
import java.util.Arrays;
import java.util.List;

/** What instructions ask of the issue port, pipes and register banks of one scheduler. */
public record PipeDemand(Architecture gpu) {
  /** How long a warp's quarter of a {@code wgmma} multiplies on its scheduler's tensor core. */
  public long ticksOf(WarpgroupProduct product) {
    double fmas = (double) product.halfFmas() / WarpgroupProduct.WARPS;
    return Clock.cycles(fmas * gpu.whole(Key.SM_SCHEDULERS) / gpu.real(Key.WGMMA_FMAS));
  }

  long ticksOn(Pipe pipe, Instruction instruction) {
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

  /**
   * A multiply with a 64-bit product keeps the dispatch port for all of its four cycles, and
   * turning to another group of a warp's lanes keeps it too.
   */
  long issueTicks(Instruction instruction) {
    Opcode opcode = Opcode.of(instruction);
    boolean turns = opcode.is(Mnemonic.WARPSYNC) && opcode.hasAny("EXCLUSIVE", "COLLECTIVE");
    return Clock.cycles(
        turns
            ? gpu.real(Key.SM_GROUP_ISSUE_CYCLES)
            : opcode.throughput() == Throughput.WIDE_MULTIPLY ? 4 : 1);
  }

  /**
   * How long an instruction takes to hand its lanes to its pipe, which a {@code wgmma} interrupts.
   * Slower pipes have a queue that takes them in four cycles.
   */
  long dispatchTicks(Instruction instruction) {
    Opcode opcode = Opcode.of(instruction);
    double cycles = opcode.pipe() == Pipe.UNIFORM ? 0 : Math.min(4, opcode.pipeCycles(gpu));
    return Math.max(issueTicks(instruction), Clock.cycles(cycles));
  }

  /**
   * How much longer than its busiest pipe a stretch holds a scheduler. A warp issues in order, so
   * pipes that are nearly as busy get in each other's way. A norm of their demands stands for that.
   */
  double crowding(long[] demand, List<Instruction> instructions) {
    long[] rivals = demand.clone();
    // A pipe that takes one instruction a cycle adds nothing to the issue port's own limit.
    rivals[Pipe.ALU.ordinal()] -= singleCycleAluTicks(instructions);
    int fma = Pipe.FMA.ordinal();
    rivals[fma] = demand[fma] > demand[Pipe.NONE.ordinal()] ? demand[fma] : 0;
    int even = Pipe.EVEN_REGISTERS.ordinal();
    int odd = Pipe.ODD_REGISTERS.ordinal();
    rivals[demand[even] < demand[odd] ? even : odd] = 0;
    // Nor does a bank from which no instruction reads more than one register.
    for (Pipe bank : List.of(Pipe.EVEN_REGISTERS, Pipe.ODD_REGISTERS)) {
      if (instructions.stream().allMatch(each -> ticksOn(bank, each) <= Clock.cycles(1))) {
        rivals[bank.ordinal()] = 0;
      }
    }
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

  private long singleCycleAluTicks(List<Instruction> instructions) {
    return instructions.stream()
        .mapToLong(instruction -> ticksOn(Pipe.ALU, instruction))
        .filter(ticks -> ticks <= Clock.cycles(1))
        .sum();
  }
}
