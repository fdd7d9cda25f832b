package dev.warpsweep.isa.ptx;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The functions and variables that an entry can get to. */
final class Reach {
  private final PtxModule module;
  private final Set<PtxFunction> functions = new HashSet<>();
  private final Set<PtxVariable> variables = new HashSet<>();
  private final Deque<PtxFunction> unread = new ArrayDeque<>();
  private final Deque<PtxVariable> unreadVariables = new ArrayDeque<>();
  private final PtxFunction entry;

  /** The first call of each function that the module does not define. */
  final Map<String, PtxInstruction> externalCalls = new LinkedHashMap<>();

  Reach(PtxModule module, PtxFunction entry) {
    this.module = module;
    this.entry = entry;
    add(entry);
    while (!unread.isEmpty() || !unreadVariables.isEmpty()) {
      if (unread.isEmpty()) {
        unreadVariables.remove().pointsTo().forEach(this::add);
      } else {
        unread.remove().instructions().forEach(this::visit);
      }
    }
  }

  /** The entry, then the others in the order of the text. */
  List<PtxFunction> functions() {
    Stream<PtxFunction> others =
        module.functions().stream().filter(f -> !f.equals(entry) && functions.contains(f));
    return Stream.concat(Stream.of(entry), others).toList();
  }

  /** In order of declaration. */
  List<PtxVariable> variables() {
    return variables.stream()
        .sorted(Comparator.comparingInt(PtxVariable::line).thenComparing(PtxVariable::name))
        .toList();
  }

  private void visit(PtxInstruction instruction) {
    for (Operand operand : instruction.operands().stream().flatMap(Operand::flatten).toList()) {
      if (operand instanceof Operand.Symbol symbol) {
        add(symbol.variable());
      } else if (operand instanceof Operand.FunctionName named) {
        module
            .function(named.name())
            .ifPresentOrElse(
                this::addCallable, () -> externalCalls.putIfAbsent(named.name(), instruction));
      }
    }
    if (instruction.is("call") && Call.of(instruction).isIndirect()) {
      addAddressTaken();
    }
  }

  /** A pointer may have been stored by another kernel, so any function with one may be called. */
  private void addAddressTaken() {
    Stream<String> inData =
        module.variables().stream().flatMap(variable -> variable.pointsTo().stream());
    Stream<String> inCode =
        module.functions().stream()
            .flatMap(function -> function.instructions().stream())
            .filter(instruction -> !instruction.is("call"))
            .flatMap(instruction -> instruction.operands().stream())
            .filter(Operand.FunctionName.class::isInstance)
            .map(Operand::toString);
    Stream.concat(inData, inCode)
        .forEach(name -> module.function(name).ifPresent(this::addCallable));
  }

  private void add(String symbol) {
    module.function(symbol).ifPresent(this::addCallable);
    module.variable(symbol).ifPresent(this::add);
  }

  private void add(PtxFunction function) {
    if (functions.add(function)) {
      unread.add(function);
    }
  }

  private void add(PtxVariable variable) {
    if (variables.add(variable)) {
      unreadVariables.add(variable);
    }
  }

  private void addCallable(PtxFunction function) {
    if (!function.isEntry()) {
      add(function);
    }
  }
}
