package dev.warpsweep.capture.program;

import dev.warpsweep.compile.Binary;
import dev.warpsweep.isa.MangledName;
import dev.warpsweep.isa.cubin.CubinFile;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.workload.Allocation;
import dev.warpsweep.workload.KernelCall;
import dev.warpsweep.workload.Variant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A variant bound to its machine code, with its memory laid out as the trace has it. */
public final class Program {
  /** The buffers that stand for what the driver keeps in global memory. */
  static final String CONSTANTS = "(constants)";

  static final String PARAMETERS = "(parameters)";
  static final String GRID_BARRIER = "(grid barrier)";
  private static final int GRID_BARRIER_BYTES = 8;

  private final Variant variant;
  private final MachineModule module;
  private final List<MachineKernel> kernels;
  private final List<Buffer> buffers;
  private final Map<CubinFile.Symbol, Integer> globals = new LinkedHashMap<>();
  private final Map<CubinFile.Symbol, Allocation> fills = new LinkedHashMap<>();

  /** Refuses a variant that does not fit the code. */
  public Program(Variant variant, Binary binary) {
    this.variant = variant;
    module = new MachineModule(binary);
    kernels = variant.launches().stream().map(module::check).map(module::kernel).toList();
    variant.constants().forEach(constant -> fills.put(module.variableFor(constant), constant));
    buffers = Allocation.layOut(variant.buffers());
    for (CubinFile.Symbol symbol : module.cubin().symbols()) {
      if (symbol.isGlobalVariable()) {
        globals.put(symbol, buffers.size());
        add(
            MangledName.ofVariable(symbol.name()),
            symbol.bytes(),
            symbol.managed() ? Buffer.Memory.MANAGED : Buffer.Memory.DEVICE);
      }
    }
    addDriversBuffers();
  }

  /** Refuses a variant that does not fit the code, without reading the disassembly. */
  public static void check(Variant variant, Binary binary) {
    MachineModule module = new MachineModule(binary);
    variant.launches().forEach(module::check);
    variant.constants().forEach(module::variableFor);
  }

  public Variant variant() {
    return variant;
  }

  public MachineModule module() {
    return module;
  }

  /** The kernel of each launch. Launches of one kernel share the object. */
  public List<MachineKernel> kernels() {
    return kernels;
  }

  /** The variant's buffers, then the module's {@code __device__} variables, then the driver's. */
  public List<Buffer> buffers() {
    return Collections.unmodifiableList(buffers);
  }

  /** The index of each {@code __device__} variable's buffer. */
  public Map<CubinFile.Symbol, Integer> globals() {
    return globals;
  }

  /** What the workload puts in module variables, over their initialisers. */
  public Map<CubinFile.Symbol, Allocation> fills() {
    return fills;
  }

  /** Where one of the driver's buffers lies; 0 if the program needs none of that name. */
  long baseOf(String driversBuffer) {
    return buffers.stream()
        .filter(buffer -> buffer.name().equals(driversBuffer))
        .mapToLong(Buffer::base)
        .sum();
  }

  /** A kernel reaches constants and parameters as global memory if it takes their address. */
  private void addDriversBuffers() {
    CubinFile cubin = module.cubin();
    boolean pointsAtConstants =
        Stream.of(".nv.constant3", ".nv.constant4", ".nv.global.init")
            .flatMap(name -> cubin.section(name).relocations().stream())
            .anyMatch(relocation -> relocation.symbol().isConstantVariable());
    if (pointsAtConstants || reads(DriverWord.CONSTANTS_ADDRESS)) {
      add(CONSTANTS, cubin.section(".nv.constant3").bytes(), Buffer.Memory.DEVICE);
    }
    if (reads(DriverWord.OWN_ADDRESS) || reads(DriverWord.PARAMETER_ADDRESS)) {
      long bytes =
          kernels.stream()
              .mapToLong(kernel -> cubin.section(".nv.constant0." + kernel.entry().name()).bytes())
              .max()
              .orElse(0);
      add(PARAMETERS, bytes, Buffer.Memory.DEVICE);
    }
    if (variant.launches().stream().anyMatch(KernelCall::cooperative)) {
      add(GRID_BARRIER, GRID_BARRIER_BYTES, Buffer.Memory.DEVICE);
    }
  }

  private boolean reads(DriverWord word) {
    return kernels.stream().distinct().anyMatch(kernel -> kernel.reads(word));
  }

  private void add(String name, long bytes, Buffer.Memory memory) {
    buffers.add(new Buffer(name, Buffer.baseAfter(buffers), bytes, memory, null));
  }
}
