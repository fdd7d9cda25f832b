package dev.warpsweep.model.program;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.isa.sass.Feature;
import dev.warpsweep.isa.sass.Mnemonic;
import dev.warpsweep.isa.sass.Opcode;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Instruction;
import dev.warpsweep.trace.Trace;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/** Finds an instruction that a launch executes and that cannot be given a time on some GPU. */
public final class InstructionCheck {
  /** The model has no mechanism for these, so their instructions would seem to cost nothing. */
  private static final Set<Feature> NOT_MODELLED =
      EnumSet.of(Feature.MULTIMEM, Feature.TENSOR_MEMORY, Feature.BULK_STORES);

  private InstructionCheck() {}

  /** Why the launch cannot be replayed, if it cannot. Code that no warp reaches is no obstacle. */
  public static Optional<String> obstacle(Trace trace, int launch, Architecture gpu) {
    List<List<Instruction>> stretches = trace.code(launch).stretches();
    Map<Integer, String> byStretch = new HashMap<>();
    for (int stretch = 0; stretch < stretches.size(); stretch++) {
      for (Instruction instruction : stretches.get(stretch)) {
        Optional<String> obstacle = obstacle(instruction, gpu);
        if (obstacle.isPresent()) {
          byStretch.putIfAbsent(stretch, obstacle.get());
        }
      }
    }
    return byStretch.isEmpty() ? Optional.empty() : firstReached(byStretch, trace.chunks(launch));
  }

  private static Optional<String> obstacle(Instruction instruction, Architecture gpu) {
    Opcode opcode = Opcode.of(instruction);
    if (!opcode.isKnown()) {
      return Optional.of("executes " + opcode + ", an instruction that warpsweep does not know");
    } else if (opcode.is(Mnemonic.NANOSLEEP) && instruction.sites().isEmpty()) {
      return Optional.of("executes NANOSLEEP, and its trace does not say for how long");
    }
    for (Feature feature : opcode.features()) {
      if (!feature.existsOn(gpu.capability())) {
        return Optional.of(
            "executes %s, but sm_%d lacks %s"
                .formatted(opcode, gpu.capability(), feature.description()));
      } else if (NOT_MODELLED.contains(feature)) {
        return Optional.of(
            "executes %s, but warpsweep does not model %s"
                .formatted(opcode, feature.description()));
      }
    }
    // Before compute capability 9.0 an mbarrier is made of shared atomics, which look like any.
    if (opcode.is(Mnemonic.UGETNEXTWORKID)
        || (opcode.is(Mnemonic.ARRIVES) && !Feature.TMA.existsOn(gpu.capability()))) {
      return Optional.of(
          "executes %s, which warpsweep does not model on sm_%d"
              .formatted(opcode, gpu.capability()));
    }
    return AsyncOperation.kindOf(instruction)
        .filter(kind -> !kind.hasItsSites(instruction))
        .map(kind -> "executes " + opcode + ", and its trace does not hold the operands");
  }

  private static Optional<String> firstReached(
      Map<Integer, String> byStretch, Iterator<Chunk> chunks) {
    while (chunks.hasNext()) {
      SortedSet<Integer> reached = new TreeSet<>();
      chunks
          .next()
          .forEachScript(
              (script, warps) ->
                  script.forEachStep(
                      (stretch, mask, times) -> {
                        if (byStretch.containsKey(stretch)) {
                          reached.add(stretch);
                        }
                      }));
      if (!reached.isEmpty()) {
        return Optional.ofNullable(byStretch.get(reached.first()));
      }
    }
    return Optional.empty();
  }
}
