package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.isa.ptx.BasicBlock;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.MemorySite;
import dev.warpsweep.isa.ptx.Operand;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.sass.Mnemonic;
import dev.warpsweep.isa.sass.Opcode;
import dev.warpsweep.isa.sass.Operation;
import dev.warpsweep.trace.Space;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Where in the machine code the copies of each PTX instruction stand. A <i>placement</i> lists the
 * run of each copy in rising order, so {@code [1, 1, 2]} says two copies in run 1 and one in run 2.
 *
 * <p>Only instructions that become one machine instruction each are counted. One with a predicated
 * copy has no placement, because a lane may pass that copy without executing it.
 */
final class LineCopies {
  private static final Set<String> ARITHMETIC =
      Set.of(
          "fma", "mad", "mul", "add", "sub", "and", "or", "xor", "shl", "shr", "shf", "min", "max",
          "selp", "ex2", "lg2", "sin", "cos");

  private final Map<Integer, List<Integer>> branches = new HashMap<>();
  private final Map<Integer, List<Integer>> accesses = new HashMap<>();
  private final Map<Integer, List<Integer>> arithmetic = new HashMap<>();
  private final Map<Integer, Set<Mnemonic>> mnemonics = new HashMap<>();
  private final BitSet unplaced = new BitSet();

  LineCopies(Kernel ptx, MachineFlow machine, Binding[] bindings) {
    for (int site = 0; site < bindings.length; site++) {
      Binding binding = bindings[site];
      MemorySite source = binding.ptx();
      // The assembler loads constants ahead of time, whether a lane will want them or not.
      if (source != null
          && binding.site().space() != Space.CONSTANT
          && (site == 0 || bindings[site - 1].operation() != binding.operation())) {
        add(accesses, source.instruction(), binding.run(), binding.predicated());
      }
    }
    for (int run = 0; run < machine.runs(); run++) {
      for (Operation operation : machine.operations(run)) {
        PtxInstruction source = ptx.instructionAt(operation.ptxLine());
        if (source != null) {
          note(source, operation, run, machine.ways(run).length > 1);
        }
      }
    }
  }

  /** The machine branches that stand for the branch which ends a block; empty if none is left. */
  List<Integer> ofBranch(BasicBlock block) {
    return branches.getOrDefault(block.last().line(), List.of());
  }

  /** The placements of a block's accesses, barriers and shuffles, none of which is run in vain. */
  Stream<List<Integer>> ofAccesses(BasicBlock block) {
    return placements(accesses, block);
  }

  Stream<List<Integer>> ofArithmetic(BasicBlock block) {
    return placements(arithmetic, block);
  }

  private Stream<List<Integer>> placements(Map<Integer, List<Integer>> byLine, BasicBlock block) {
    return block.instructions().stream()
        .filter(instruction -> !unplaced.get(instruction.line()))
        .flatMap(instruction -> Stream.ofNullable(byLine.get(instruction.line())));
  }

  private void note(PtxInstruction source, Operation operation, int run, boolean runForks) {
    Opcode opcode = Opcode.of(operation.opcode());
    if (opcode.branches()) {
      if (runForks && source.leaves() && source.guard() != null) {
        branches.computeIfAbsent(source.line(), line -> new ArrayList<>()).add(run);
      }
    } else if ((opcode.is(Mnemonic.BAR) && source.isBlockBarrier())
        || (opcode.is(Mnemonic.SHFL) && source.is("shfl"))) {
      add(accesses, source, run, operation.predicated());
    } else if (ARITHMETIC.contains(source.opcode()) && !opcode.hasAny("MOV", "X")) {
      Set<Mnemonic> seen = mnemonics.computeIfAbsent(source.line(), line -> new HashSet<>());
      seen.add(opcode.mnemonic());
      int steps = counterSteps(source, operation);
      boolean severalInstructions = seen.size() > 1 && steps == 0;
      for (int copy = 0; copy < Math.max(1, steps); copy++) {
        add(arithmetic, source, run, operation.predicated() || severalInstructions);
      }
    }
  }

  /** An unrolled loop adds to its counter once, for all its copies. Returns 0 for any other add. */
  private static int counterSteps(PtxInstruction source, Operation operation) {
    List<Long> immediates = operation.immediates();
    if (source.is("add")
        && source.operand(0).equals(source.operand(1))
        && source.operand(2) instanceof Operand.Immediate step
        && (int) step.bits() != 0
        && immediates.size() == 1) {
      int steps = immediates.get(0).intValue() / (int) step.bits();
      return steps > 0
              && steps < 1 << 10
              && steps * (int) step.bits() == immediates.get(0).intValue()
          ? steps
          : 0;
    }
    return 0;
  }

  private void add(
      Map<Integer, List<Integer>> byLine, PtxInstruction source, int run, boolean unsure) {
    byLine.computeIfAbsent(source.line(), line -> new ArrayList<>()).add(run);
    if (unsure || source.guard() != null) {
      unplaced.set(source.line());
    }
  }
}
