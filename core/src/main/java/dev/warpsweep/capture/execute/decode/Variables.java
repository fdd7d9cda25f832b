package dev.warpsweep.capture.execute.decode;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** Numbers a kernel's registers, predicates and constants together, as they are first met. */
public final class Variables {
  private final Map<Variable, Integer> numbers = new HashMap<>();
  private final List<Variable> all = new ArrayList<>();

  /** What a number stands for. */
  public sealed interface Variable {}

  /** A register or a predicate, of the machine or of the executor's own. */
  public record Storage(String name, boolean predicate, boolean uniform) implements Variable {}

  /** The same word in every lane. */
  public record Immediate(int value) implements Variable {}

  /** Some bytes of a constant bank, with zeros above them. */
  public record BankWord(int bank, int offset, int bytes) implements Variable {}

  /** A special register that keeps its value while a warp lives. */
  public record Special(SpecialRegister register) implements Variable {}

  Variables() {
    of(new Storage("PT", true, true));
  }

  public List<Variable> all() {
    return all;
  }

  int of(Variable variable) {
    return numbers.computeIfAbsent(
        variable,
        unused -> {
          all.add(variable);
          return all.size() - 1;
        });
  }

  public boolean isPredicate(int number) {
    return all.get(number) instanceof Storage storage && storage.predicate;
  }

  public boolean isUniform(int number) {
    return all.get(number) instanceof Storage storage && storage.uniform;
  }

  /** The value of a variable that is an immediate. */
  public OptionalInt valueOf(int number) {
    return all.get(number) instanceof Immediate immediate
        ? OptionalInt.of(immediate.value())
        : OptionalInt.empty();
  }
}
