package dev.warpsweep.results;

import dev.warpsweep.isa.sass.Mnemonic;
import dev.warpsweep.isa.sass.Opcode;
import dev.warpsweep.isa.sass.WarpgroupProduct;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Instruction;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Space;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;

/** How a launch's instructions divide among the pipes. */
final class InstructionMix {
  private final Code code;
  private final boolean blocksCompete;
  private final long[] executions;

  InstructionMix(Code code, Launch launch) {
    blocksCompete = launch.dependsOnResidency();
    this.code = code;
    executions = new long[code.stretches().size()];
  }

  void add(Chunk chunk) {
    chunk.forEachScript(
        (script, warps) ->
            script.forEachStep((stretch, mask, times) -> executions[stretch] += warps * times));
  }

  /** Each kind's share of all the instructions. */
  Map<Figure, Double> shares() {
    Map<Figure, Double> counts = new EnumMap<>(Figure.class);
    double all = 0;
    for (int stretch = 0; stretch < executions.length; stretch++) {
      for (Instruction instruction : code.stretches().get(stretch)) {
        counts.merge(kind(instruction), (double) executions[stretch], Double::sum);
        Opcode opcode = Opcode.of(instruction);
        if (opcode.is(Mnemonic.UTMACCTL) && !opcode.has("PF")) {
          counts.merge(Figure.TENSOR_MAP_FENCES, (double) executions[stretch], Double::sum);
        }
        if (opcode.has(Opcode.STEERING_CLOCK)) {
          counts.merge(Figure.CLOCK_READS, (double) executions[stretch], Double::sum);
        }
        if (pollsGlobal(instruction)) {
          counts.merge(Figure.GLOBAL_POLLS, (double) executions[stretch], Double::sum);
        }
        all += (double) executions[stretch];
      }
    }
    Map<Figure, Double> shares = new EnumMap<>(Figure.class);
    for (Figure kind : EnumSet.range(Figure.ALU_INSTRUCTIONS, Figure.TENSOR_MAP_FENCES)) {
      shares.put(kind, counts.getOrDefault(kind, 0.0) / Math.max(1, all));
    }
    return shares;
  }

  /** A lock that a whole block spins for has barriers in its loop, and so is traced as no wait. */
  private boolean pollsGlobal(Instruction instruction) {
    List<Site> sites = instruction.sites();
    boolean takesLock = blocksCompete && Opcode.of(instruction).has("CAS");
    return (takesLock || sites.stream().anyMatch(site -> site.access() == Access.WAIT))
        && sites.stream().anyMatch(site -> site.space() == Space.GLOBAL);
  }

  private static Figure kind(Instruction instruction) {
    if (!instruction.memorySites().isEmpty()) {
      return Figure.MEMORY_INSTRUCTIONS;
    } else if (instruction.barrier() != Instruction.NONE) {
      return Figure.BARRIER_INSTRUCTIONS;
    } else if (WarpgroupProduct.of(Opcode.of(instruction)).isPresent()) {
      return Figure.TENSOR_INSTRUCTIONS;
    }
    return switch (Opcode.of(instruction).pipe()) {
      case ALU -> Figure.ALU_INSTRUCTIONS;
      case FMA, FMA_HEAVY -> Figure.FMA_INSTRUCTIONS;
      case FP64 -> Figure.FP64_INSTRUCTIONS;
      case SPECIAL -> Figure.SPECIAL_FUNCTION_INSTRUCTIONS;
      case TENSOR -> Figure.TENSOR_INSTRUCTIONS;
      default -> Figure.OTHER_INSTRUCTIONS;
    };
  }
}
