package dev.warpsweep.isa.ptx;

import dev.warpsweep.BadInputException;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.Space;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Where a kernel's variables lie in a trace, whatever the assembler and driver chose.
 *
 * <ul>
 *   <li>Shared: those that the kernel uses, in order of declaration, then dynamic shared memory.
 *   <li>Constant: all of the module's in order, then the entry's parameters.
 *   <li>Local: in order within their function's frame. The entry's frame starts at 0, and a called
 *       function's where its caller's ends.
 * </ul>
 */
public final class Layout {
  public static final long MAX_CONSTANT_BYTES = 64 << 10;
  public static final long MAX_LOCAL_BYTES = 512 << 10;
  private static final int MIN_ALIGNMENT = 16;

  private final Map<PtxVariable, Long> offsets = new LinkedHashMap<>();
  private final Map<PtxFunction, Long> frameBytes = new HashMap<>();
  private final List<PtxVariable> named = new ArrayList<>();
  private final long staticSharedBytes;
  private final long dynamicSharedOffset;
  private final long parameterOffset;
  private final long constantBytes;

  Layout(PtxModule module, List<PtxFunction> functions, List<PtxVariable> used) {
    List<PtxVariable> shared = in(StateSpace.SHARED, used);
    List<PtxVariable> dynamic = shared.stream().filter(PtxVariable::isDynamicShared).toList();
    staticSharedBytes = place(shared.stream().filter(v -> !v.isDynamicShared()).toList(), 0);
    dynamicSharedOffset = alignUp(staticSharedBytes, alignmentOf(dynamic));
    dynamic.forEach(variable -> offsets.put(variable, dynamicSharedOffset));

    List<PtxVariable> constants = new ArrayList<>(in(StateSpace.CONST, module.variables()));
    functions.forEach(function -> constants.addAll(in(StateSpace.CONST, function.variables())));
    long declaredBytes = place(constants, 0);
    requireAtMost(module, "constant memory", declaredBytes, MAX_CONSTANT_BYTES);
    PtxFunction entry = functions.get(0);
    parameterOffset = alignUp(declaredBytes, alignmentOf(entry.parameterVariables()));
    constantBytes = place(entry.parameterVariables(), parameterOffset);

    int frameAlignment = alignmentOf(in(StateSpace.LOCAL, used));
    for (PtxFunction function : functions) {
      long bytes = alignUp(place(frameOf(function), 0), frameAlignment);
      requireAtMost(module, "local memory for each thread", bytes, MAX_LOCAL_BYTES);
      frameBytes.put(function, bytes);
    }
    named.addAll(shared);
    named.addAll(constants);
    named.addAll(in(StateSpace.LOCAL, entry.variables()));
  }

  /** The layout of an entry, whatever instructions it has. */
  public static Layout of(PtxModule module, PtxFunction entry) {
    Reach reach = new Reach(module, entry);
    return new Layout(module, reach.functions(), reach.variables());
  }

  /** The frames of the entry and of all that it can call, together. */
  public long stackBytes() {
    return frameBytes.values().stream().mapToLong(Long::longValue).sum();
  }

  /** The space of a trace that holds variables of a state space. */
  public static Space spaceOf(StateSpace space) {
    return switch (space) {
      case GLOBAL -> Space.GLOBAL;
      case SHARED -> Space.SHARED;
      case LOCAL, REG -> Space.LOCAL;
      case CONST, PARAM -> Space.CONSTANT;
    };
  }

  public static long alignUp(long offset, int alignment) {
    return (offset + alignment - 1) / alignment * alignment;
  }

  /** Whether a variable has an offset. Global ones and most parameters of calls have none. */
  public boolean places(PtxVariable variable) {
    return offsets.containsKey(variable);
  }

  /** The offset in its space; for a local variable, in its function's frame. */
  public long offsetOf(PtxVariable variable) {
    return Objects.requireNonNull(offsets.get(variable), variable.name());
  }

  public long frameBytes(PtxFunction function) {
    return frameBytes.getOrDefault(function, 0L);
  }

  public long staticSharedBytes() {
    return staticSharedBytes;
  }

  public long dynamicSharedOffset() {
    return dynamicSharedOffset;
  }

  /** Where the entry's parameters start in the constant space. */
  public long parameterOffset() {
    return parameterOffset;
  }

  /** The end of the entry's parameters, and so of the constant space. */
  public long constantBytes() {
    return constantBytes;
  }

  /** The shared and constant variables, and the entry's local ones, by their source names. */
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

  private long place(List<PtxVariable> variables, long start) {
    long end = start;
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

  private static void requireAtMost(PtxModule module, String what, long bytes, long limit) {
    if (bytes > limit) {
      throw new BadInputException(
          module.fileName()
              + ": found "
              + bytes
              + " bytes of "
              + what
              + ", expected at most "
              + limit);
    }
  }
}
