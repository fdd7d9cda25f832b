package dev.warpsweep.capture.program;

import dev.warpsweep.isa.MangledName;
import dev.warpsweep.isa.cubin.CubinFile;
import dev.warpsweep.trace.Buffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The buffers that a module adds to a trace: its {@code __device__} variables, then the driver's.
 */
public final class ModuleBuffers {
  /** The buffers that stand for what the driver keeps in global memory. */
  static final String CONSTANTS = "(constants)";

  static final String PARAMETERS = "(parameters)";
  static final String GRID_BARRIER = "(grid barrier)";
  private static final int GRID_BARRIER_BYTES = 8;

  private final List<MachineKernel> kernels;
  private final List<Buffer> buffers;
  private final Map<CubinFile.Symbol, Integer> globals = new LinkedHashMap<>();
  private final int firstOfDriver;

  /** Lays them out after {@code earlier}, for launches of {@code kernels}. */
  public ModuleBuffers(
      List<Buffer> earlier,
      MachineModule module,
      List<MachineKernel> kernels,
      boolean cooperative) {
    this.kernels = kernels;
    buffers = new ArrayList<>(earlier);
    for (CubinFile.Symbol symbol : module.cubin().symbols()) {
      if (symbol.isGlobalVariable()) {
        globals.put(symbol, buffers.size());
        add(
            MangledName.ofVariable(symbol.name()),
            symbol.bytes(),
            symbol.managed() ? Buffer.Memory.MANAGED : Buffer.Memory.DEVICE);
      }
    }
    firstOfDriver = buffers.size();
    addDriversBuffers(module.cubin(), cooperative);
  }

  /** The earlier buffers, and then the module's. */
  public List<Buffer> all() {
    return Collections.unmodifiableList(buffers);
  }

  /** The index of each {@code __device__} variable's buffer. */
  public Map<CubinFile.Symbol, Integer> globals() {
    return globals;
  }

  int firstOfDriver() {
    return firstOfDriver;
  }

  /** Where one of the driver's buffers lies; 0 if the program needs none of that name. */
  long baseOf(String driversBuffer) {
    return buffers.stream()
        .skip(firstOfDriver)
        .filter(buffer -> buffer.name().equals(driversBuffer))
        .mapToLong(Buffer::base)
        .sum();
  }

  /** A kernel reaches constants and parameters as global memory if it takes their address. */
  private void addDriversBuffers(CubinFile cubin, boolean cooperative) {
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
    if (cooperative) {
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
