package dev.warpsweep.isa.ptx;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The names declared between a pair of braces, or in the module. */
final class PtxScope {
  /** The type of a register, or of each member of a vector register. */
  record RegisterType(PtxType type, int vectorLength) {}

  private record Range(RegisterType type, long count) {}

  private final @Nullable PtxScope outer;
  private final List<Operand.Register> registers;
  private final Map<String, Operand> names = new HashMap<>();
  private final Map<String, RegisterType> singles = new HashMap<>();
  private final Map<String, Range> ranges = new HashMap<>();
  private final Map<String, Integer> labels = new HashMap<>();
  private final Map<String, List<String>> tables = new HashMap<>();

  /** Registers are numbered by their place in {@code registers}, which they join on first use. */
  PtxScope(@Nullable PtxScope outer, List<Operand.Register> registers) {
    this.outer = outer;
    this.registers = registers;
  }

  void declare(String name, Operand operand) {
    names.put(name, operand);
  }

  void declareRegister(String name, RegisterType type) {
    singles.put(name, type);
  }

  void declareRegisters(String prefix, long count, RegisterType type) {
    ranges.put(prefix, new Range(type, count));
  }

  /** Returns false if this scope has the label already. */
  boolean declareLabel(String name, int instruction) {
    return labels.put(name, instruction) == null;
  }

  /** A label that stands for a list of labels, or for none, as that of a call prototype does. */
  void declareTable(String name, List<String> entries) {
    tables.put(name, entries);
  }

  @Nullable Operand find(String name) {
    for (PtxScope scope = this; scope != null; scope = scope.outer) {
      Operand found = scope.findHere(name);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  /** The instructions that a label leads to, or null if it or one in its table is not declared. */
  @Nullable List<Integer> targets(String label) {
    for (PtxScope scope = this; scope != null; scope = scope.outer) {
      List<String> table = scope.tables.get(label);
      if (table != null || scope.labels.containsKey(label)) {
        List<Integer> found =
            (table == null ? List.of(label) : table).stream().map(scope::instructionAt).toList();
        return found.contains(-1) ? null : found;
      }
    }
    return null;
  }

  private int instructionAt(String label) {
    Integer instruction = labels.get(label);
    return instruction != null ? instruction : outer == null ? -1 : outer.instructionAt(label);
  }

  private @Nullable Operand findHere(String name) {
    Operand known = names.get(name);
    RegisterType type = known == null ? typeOf(name) : null;
    if (type == null) {
      return known;
    }
    List<Operand> members = new ArrayList<>();
    for (int i = 0; i < type.vectorLength; i++) {
      String member = type.vectorLength == 1 ? name : name + "." + "xyzw".charAt(i % 4);
      Operand.Register register = new Operand.Register(member, registers.size(), type.type);
      registers.add(register);
      members.add(register);
    }
    Operand made = members.size() == 1 ? members.get(0) : new Operand.Group("{", members);
    names.put(name, made);
    return made;
  }

  private @Nullable RegisterType typeOf(String name) {
    for (int split = name.length() - 1;
        split > 0 && split > name.length() - 10 && Character.isDigit(name.charAt(split));
        split--) {
      Range range = ranges.get(name.substring(0, split));
      if (range != null && Long.parseLong(name.substring(split)) < range.count) {
        return range.type;
      }
    }
    return singles.get(name);
  }
}
