package dev.warpsweep.capture.instrument;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Spelling;
import dev.warpsweep.compile.Binary;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.PtxModule;
import dev.warpsweep.isa.ptx.PtxVariable;
import dev.warpsweep.isa.ptx.StateSpace;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.workload.Allocation;
import dev.warpsweep.workload.KernelCall;
import dev.warpsweep.workload.Variant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * A variant bound to its code, with its memory laid out as the trace has it.
 *
 * @param kernels the kernel of each launch; launches of one kernel share the object
 * @param globals the module's {@code __device__} variables that those kernels can reach
 * @param buffers one for each of the variant's buffers, then one for each of {@code globals}
 * @param fills what the workload puts in module variables, over their initialisers
 */
public record PtxProgram(
    Variant variant,
    PtxModule module,
    List<Kernel> kernels,
    List<PtxVariable> globals,
    List<Buffer> buffers,
    Map<PtxVariable, Allocation> fills) {

  public static PtxProgram of(Variant variant, Binary binary) {
    return of(variant, binary.module(), binary::entryName);
  }

  /**
   * Checks the variant against the code.
   *
   * @param entryNames the PTX name of a kernel, given its name in the workload
   */
  public static PtxProgram of(Variant variant, PtxModule module, UnaryOperator<String> entryNames) {
    Map<String, Kernel> byName = new HashMap<>();
    List<Kernel> kernels = new ArrayList<>();
    for (KernelCall call : variant.launches()) {
      Kernel kernel =
          byName.computeIfAbsent(entryNames.apply(call.kernel()), name -> Kernel.of(module, name));
      kernels.add(kernel);
    }
    List<PtxVariable> globals =
        kernels.stream().flatMap(kernel -> kernel.globals().stream()).distinct().toList();
    List<Buffer> buffers = Allocation.layOut(variant.buffers());
    globals.forEach(global -> buffers.add(bufferAfter(buffers, global)));
    Map<PtxVariable, Allocation> fills = new LinkedHashMap<>();
    variant.constants().forEach(constant -> fills.put(variableFor(constant, module), constant));
    return new PtxProgram(
        variant, module, List.copyOf(kernels), globals, List.copyOf(buffers), fills);
  }

  /** The buffer that stands for a {@code __device__} or {@code __managed__} variable. */
  public static Buffer bufferAfter(List<Buffer> earlier, PtxVariable global) {
    Buffer.Memory memory = global.managed() ? Buffer.Memory.MANAGED : Buffer.Memory.DEVICE;
    return new Buffer(global.sourceName(), Buffer.baseAfter(earlier), global.bytes(), memory, null);
  }

  public Buffer bufferOf(PtxVariable global) {
    return buffers.get(variant.buffers().size() + globals.indexOf(global));
  }

  private static PtxVariable variableFor(Allocation constant, PtxModule module) {
    List<String> names =
        module.variables().stream()
            .filter(PtxProgram::canBeFilled)
            .map(PtxVariable::sourceName)
            .toList();
    PtxVariable variable =
        module
            .variable(constant.name())
            .filter(PtxProgram::canBeFilled)
            .orElseThrow(
                () ->
                    new BadInputException(
                        "constants: " + Spelling.unknown("variable", constant.name(), names)));
    if (constant.bytes() > variable.bytes()) {
      throw new BadInputException(
          "constants: found "
              + constant.bytes()
              + " bytes for '"
              + constant.name()
              + "', expected at most the "
              + variable.bytes()
              + " that it is declared with");
    }
    return variable;
  }

  private static boolean canBeFilled(PtxVariable variable) {
    return variable.space() == StateSpace.CONST || variable.space() == StateSpace.GLOBAL;
  }
}
