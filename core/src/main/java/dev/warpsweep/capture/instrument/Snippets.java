package dev.warpsweep.capture.instrument;

import dev.warpsweep.isa.ptx.Operand;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.ptx.PtxVariable;
import dev.warpsweep.isa.ptx.StateSpace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** PTX that calls the functions of {@code logging.ptx}. It numbers the probes as it goes. */
final class Snippets {
  static final String VALUE = "%warpsweep_value";
  static final String WIDE = "%warpsweep_wide";
  static final String WORD = "%warpsweep_word";
  static final String OTHER_WORD = "%warpsweep_other_word";
  static final String ON = "%warpsweep_on";
  static final String TEST = "%warpsweep_test";

  /** The declarations of those registers, for the top of each function. */
  static final String REGISTERS =
      ".reg .b64 "
          + VALUE
          + ", "
          + WIDE
          + ";\n.reg .b32 "
          + WORD
          + ", "
          + OTHER_WORD
          + ", "
          + ON
          + ";\n.reg .pred "
          + TEST
          + ";\n";

  private final List<Probe> probes = new ArrayList<>();

  List<Probe> probes() {
    return List.copyOf(probes);
  }

  /** Sets {@link #ON} for the lanes that a guard lets through. */
  static String on(@Nullable Operand guard) {
    if (guard == null) {
      return op("mov.u32", ON, 1);
    }
    return guard instanceof Operand.Not not
        ? op("selp.u32", ON, 0, 1, not.predicate())
        : op("selp.u32", ON, 1, 0, guard);
  }

  /** Puts a variable's generic address in {@link #VALUE}. */
  static String addressOf(PtxVariable variable) {
    if (variable.equals(PtxVariable.RESERVED_SHARED)) {
      return op("cvt.u64.u32", VALUE, variable.name()) + toGeneric(variable.space());
    }

    return op("mov.u64", VALUE, variable.name()) + toGeneric(variable.space());
  }

  static String toGeneric(StateSpace space) {
    return op("cvta." + space.name().toLowerCase(Locale.ROOT) + ".u64", VALUE, VALUE);
  }

  static String control(int field) {
    return "[" + Control.NAME + "+" + field + "]";
  }

  static String op(String name, Object... operands) {
    return name
        + Arrays.stream(operands)
            .map(String::valueOf)
            .collect(Collectors.joining(", ", " ", ";\n"));
  }

  /** Logs which lanes are {@link #ON}. */
  String mark(Probe probe) {
    return call("", "warpsweep_note", tag(probe, false), ON, VALUE);
  }

  /** Logs {@link #VALUE} too. */
  String note(Probe probe) {
    return call("", "warpsweep_note", tag(probe, true), ON, VALUE);
  }

  /** Checks and logs the generic address in {@link #VALUE}. */
  String access(Probe probe, Object bytes, int alignment) {
    return call("", "warpsweep_access", tag(probe, true), ON, VALUE, bytes, alignment);
  }

  String stop(PtxInstruction instruction) {
    String guard = instruction.guard() == null ? "" : "@" + instruction.guard() + " ";
    return call(
        guard, "warpsweep_fault", Control.STOPPED, tag(new Probe.Stop(instruction), false), VALUE);
  }

  private int tag(Probe probe, boolean hasValue) {
    probes.add(probe);
    return (probes.size() - 1) << LogDecoder.PROBE_SHIFT | (hasValue ? LogDecoder.HAS_VALUE : 0);
  }

  private static String call(String guard, String function, Object... arguments) {
    StringBuilder text = new StringBuilder("{\n");
    List<String> names = new ArrayList<>();
    for (Object argument : arguments) {
      String name = "warpsweep_argument" + names.size();
      String type = argument.equals(VALUE) ? ".b64" : ".b32";
      names.add(name);
      text.append(op(".param " + type, name))
          .append(op("st.param" + type, "[" + name + "]", argument));
    }
    return text + op(guard + "call", function, "(" + String.join(", ", names) + ")") + "}\n";
  }
}
