package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.isa.sass.ControlFlow;
import dev.warpsweep.isa.sass.MemoryOperation;
import dev.warpsweep.isa.sass.Operation;
import dev.warpsweep.isa.sass.SassOperand;
import dev.warpsweep.trace.Space;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds accesses of one run that add their offsets to the same register. Their logged addresses
 * must lie as far apart as those offsets. If not, the assembler has swapped the copies of an
 * access, or given one the line of another.
 */
final class SameBase {
  static final int NONE = -1;

  /** The most registers that one instruction writes. */
  private static final int WIDEST_RESULT = 4;

  private SameBase() {}

  /** For each site, the latest one before it with the same base, or {@link #NONE}. */
  static int[] find(ControlFlow flow, Binding[] bindings) {
    List<Operation> operations = flow.listing().operations();
    int[] earlier = new int[bindings.length];
    Arrays.fill(earlier, NONE);
    Map<List<Object>, Integer> latest = new HashMap<>();
    for (int site = 0; site < bindings.length; site++) {
      Binding binding = bindings[site];
      List<SassOperand> addresses =
          operations.get(binding.operation()).typedOperands().stream()
              .filter(operand -> operand.kind() == SassOperand.Kind.ADDRESS)
              .toList();
      if (binding.ptx() != null
          && binding.keepsPattern()
          && binding.site().space() != Space.TEXTURE
          && addresses.size() == 1) {
        List<SassOperand> base = addresses.get(0).registers();
        Integer before = latest.put(List.of(binding.run(), binding.site().space(), base), site);
        if (before != null
            && operations.subList(bindings[before].operation(), binding.operation()).stream()
                .noneMatch(between -> mayWrite(between, base))) {
          earlier[site] = before;
        }
      }
    }
    return earlier;
  }

  private static boolean mayWrite(Operation operation, List<SassOperand> base) {
    // A texture fetch has two results, and a result may follow predicates.
    return operation.typedOperands().stream()
        .filter(operand -> !operand.isPredicate())
        .limit(
            MemoryOperation.of(operation)
                    .filter(memory -> memory.space() == Space.TEXTURE)
                    .isPresent()
                ? 2
                : 1)
        .anyMatch(
            result ->
                base.stream()
                    .anyMatch(
                        register ->
                            register.kind() == result.kind()
                                && result.number() <= register.number() + 1
                                && result.number() + WIDEST_RESULT > register.number()));
  }
}
