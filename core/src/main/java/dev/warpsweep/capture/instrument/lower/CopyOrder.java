package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.isa.sass.ControlFlow;
import dev.warpsweep.isa.sass.Operation;
import dev.warpsweep.isa.sass.SassOperand;
import dev.warpsweep.trace.Access;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells which trip of an unrolled loop each copy of a load belongs to. The assembler issues the
 * loads in any order, but their values end up in a running sum or a store, whose order it keeps.
 */
final class CopyOrder {
  private CopyOrder() {}

  /** The sites of one run's copies of a PTX site, which are given as issued, in order of trip. */
  static List<Integer> byTrip(List<Integer> sites, Binding[] bindings, ControlFlow flow) {
    if (sites.size() < 2 || bindings[sites.get(0)].site().access() != Access.LOAD) {
      return sites;
    }
    Map<Integer, Integer> lastUses =
        sites.stream()
            .collect(Collectors.toMap(site -> site, site -> lastUse(bindings[site], flow)));
    List<Integer> sorted = sites.stream().sorted(Comparator.comparing(lastUses::get)).toList();
    long lines =
        lastUses.values().stream()
            .map(at -> flow.listing().operations().get(at).ptxLine())
            .distinct()
            .count();
    NotLowerable.unless(
        lines == 1 || sorted.equals(sites), "the order of a load's copies is not known");
    return sorted;
  }

  /**
   * Follows a value from use to use, while those are later lines of the PTX and so of the same
   * trip.
   */
  private static int lastUse(Binding load, ControlFlow flow) {
    List<Operation> operations = flow.listing().operations();
    int last = load.operation();
    int words = Math.max(1, load.site().widthBytes() / Integer.BYTES);
    SassOperand value = resultOf(operations.get(last));
    for (int at = last + 1; value != null && at < flow.runs().get(load.run()).end(); at++) {
      Operation operation = operations.get(at);
      SassOperand result = resultOf(operation);
      if (reads(operation, value, words)) {
        if (operation.ptxLine() <= operations.get(last).ptxLine()) {
          break;
        }
        last = at;
        value = result;
        words = 1;
      } else if (result != null && result.number() == value.number() && words == 1) {
        break;
      }
    }
    return last;
  }

  private static @Nullable SassOperand resultOf(Operation operation) {
    return operation.typedOperands().stream()
        .findFirst()
        .filter(
            first ->
                first.kind() == SassOperand.Kind.REGISTER && first.number() != SassOperand.FIXED)
        .orElse(null);
  }

  private static boolean reads(Operation operation, SassOperand value, int words) {
    return operation.typedOperands().stream()
        .skip(resultOf(operation) == null ? 0 : 1)
        .flatMap(operand -> Stream.concat(Stream.of(operand), operand.registers().stream()))
        .anyMatch(
            source ->
                source.kind() == value.kind()
                    && source.number() >= value.number()
                    && source.number() < value.number() + words);
  }
}
