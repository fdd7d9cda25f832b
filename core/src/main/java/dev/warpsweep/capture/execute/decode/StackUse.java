package dev.warpsweep.capture.execute.decode;

import dev.warpsweep.isa.sass.ControlFlow;
import dev.warpsweep.isa.sass.MemoryOperation;
import dev.warpsweep.isa.sass.Operation;
import dev.warpsweep.isa.sass.SassOperand;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Tells the assembler's own use of the stack, for spills and saved registers, from a kernel's
 * arrays.
 */
final class StackUse {
  private final Map<Integer, Integer> functionOf = new HashMap<>();
  private final Set<Integer> functionsWithArrays = new HashSet<>();
  private final int entry;
  private final long declaredBytes;
  private final boolean hasFixedSlots;

  /** The kernel's own arrays take the first {@code declaredBytes} of its frame. */
  StackUse(ControlFlow flow, long declaredBytes) {
    this.declaredBytes = declaredBytes;
    entry = flow.runs().get(0).first();
    int stackMoves = 0;
    boolean irregular = false;
    List<Integer> narrow = new ArrayList<>();
    for (ControlFlow.Run run : flow.runs()) {
      for (int at = run.first(); at < run.end(); at++) {
        Operation operation = flow.listing().operations().get(at);
        if (!operation.operands().contains("R1")) {
          continue;
        }
        List<SassOperand> operands = operation.typedOperands();
        functionOf.put(at, run.function());
        if (operands.get(0).isStackPointer()) {
          stackMoves++;
        } else if (operands.stream()
            .anyMatch(operand -> operand.isStackPointer() || indexesStack(operand))) {
          functionsWithArrays.add(run.function());
        } else if (operands.stream().anyMatch(SassOperand::isInFrame)) {
          irregular |= run.function() != entry;
          if (MemoryOperation.of(operation)
              .filter(memory -> memory.widthBytes() < Integer.BYTES)
              .isPresent()) {
            narrow.add(at);
          }
        }
      }
    }
    for (int at : narrow) {
      irregular |=
          flow.listing().operations().get(at).typedOperands().stream()
              .anyMatch(operand -> isSpill(at, operand));
    }
    // The kernel sets the stack pointer, and moves it once to make its frame.
    hasFixedSlots = !irregular && stackMoves <= 2;
  }

  boolean isSpill(int instruction, SassOperand address) {
    Integer function = functionOf.get(instruction);
    return function != null
        && address.isInFrame()
        && (!functionsWithArrays.contains(function)
            || (function == entry && address.value() >= declaredBytes));
  }

  /** Whether a slot is only ever reached by this address, so that it can be held as a register. */
  boolean isRegisterInMemory(int instruction, SassOperand address) {
    return hasFixedSlots && isSpill(instruction, address);
  }

  private static boolean indexesStack(SassOperand operand) {
    return operand.registers().size() > 1
        && operand.registers().stream().anyMatch(SassOperand::isStackPointer);
  }
}
