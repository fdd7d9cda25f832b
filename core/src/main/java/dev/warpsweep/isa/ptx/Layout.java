package dev.warpsweep.isa.ptx;

import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.Space;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Where a kernel's shared and local variables lie if they are placed in order of declaration. A
 * cubin does not say, so a trace names them by this. Dynamic shared memory comes last.
 */
public final class Layout {
  private static final int MIN_ALIGNMENT = 16;

  private final Map<PtxVariable, Long> offsets = new HashMap<>();
  private final List<PtxVariable> named = new ArrayList<>();
  private final long stackBytes;

  Layout(List<PtxFunction> functions, List<PtxVariable> used) {
    List<PtxVariable> shared = in(StateSpace.SHARED, used);
    List<PtxVariable> dynamic = shared.stream().filter(PtxVariable::isDynamicShared).toList();
    long staticSharedBytes = place(shared.stream().filter(v -> !v.isDynamicShared()).toList());
    dynamic.forEach(
        variable -> offsets.put(variable, alignUp(staticSharedBytes, alignmentOf(dynamic))));
    int frameAlignment = alignmentOf(in(StateSpace.LOCAL, used));
    stackBytes =
        functions.stream()
            .mapToLong(function -> alignUp(place(frameOf(function)), frameAlignment))
            .sum();
    named.addAll(shared);
    named.addAll(in(StateSpace.LOCAL, functions.get(0).variables()));
  }

  /** The layout of an entry, whatever instructions it has. */
  public static Layout of(PtxModule module, PtxFunction entry) {
    Reach reach = new Reach(module, entry);
    return new Layout(reach.functions(), reach.variables());
  }

  /** The space of a trace that holds variables of a state space. */
  static Space spaceOf(StateSpace space) {
    return switch (space) {
      case GLOBAL -> Space.GLOBAL;
      case SHARED -> Space.SHARED;
      case LOCAL, REG -> Space.LOCAL;
      case CONST, PARAM -> Space.CONSTANT;
    };
  }

  /** The offset in its space; for a local variable, in its function's frame. */
  public long offsetOf(PtxVariable variable) {
    return Objects.requireNonNull(offsets.get(variable), variable.name());
  }

  /** The shared variables and the entry's local ones, by their source names. */
  public List<Launch.Variable> variables(int dynamicSharedBytes) {
    return named.stream()
        .map(
            variable ->
                new Launch.Variable(
                    variable.name().startsWith("__local_depot") ? "stack" : variable.sourceName(),
                    spaceOf(variable.space()),
                    offsetOf(variable),
                    variable.isDynamicShared() ? dynamicSharedBytes : variable.bytes()))
        .toList();
  }

  private static long alignUp(long offset, int alignment) {
    return (offset + alignment - 1) / alignment * alignment;
  }

  /** A device function's parameter moves to the stack if its address is taken. */
  private static List<PtxVariable> frameOf(PtxFunction function) {
    List<PtxVariable> frame = new ArrayList<>(in(StateSpace.LOCAL, function.variables()));
    if (!function.isEntry()) {
      function.instructions().stream()
          .filter(instruction -> !instruction.is("call"))
          .flatMap(instruction -> instruction.operands().stream())
          .filter(Operand.Symbol.class::isInstance)
          .map(operand -> ((Operand.Symbol) operand).variable())
          .filter(variable -> variable.space() == StateSpace.PARAM)
          .distinct()
          .forEach(frame::add);
    }
    return frame;
  }

  private long place(List<PtxVariable> variables) {
    long end = 0;
    for (PtxVariable variable : variables) {
      long offset = alignUp(end, variable.alignment());
      offsets.put(variable, offset);
      end = offset + variable.bytes();
    }
    return end;
  }

  private static int alignmentOf(List<PtxVariable> variables) {
    return variables.stream().mapToInt(PtxVariable::alignment).reduce(MIN_ALIGNMENT, Math::max);
  }

  private static List<PtxVariable> in(StateSpace space, List<PtxVariable> variables) {
    return variables.stream().filter(variable -> variable.space() == space).toList();
  }

  /** The frames of the entry and of all that it can call, together. */
  public long stackBytes() {
    return stackBytes;
  }
}
