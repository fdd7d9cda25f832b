package dev.warpsweep.api;

import dev.warpsweep.BadInputException;
import dev.warpsweep.capture.instrument.Gpu;
import dev.warpsweep.capture.instrument.GpuBackend;
import dev.warpsweep.capture.instrument.TracedModule;
import dev.warpsweep.capture.instrument.lower.Lowering;
import dev.warpsweep.capture.program.MachineKernel;
import dev.warpsweep.capture.program.MachineModule;
import dev.warpsweep.compile.Binary;
import dev.warpsweep.compile.Cubin;
import dev.warpsweep.compile.MachineCode;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.PtxFunction;
import dev.warpsweep.isa.ptx.PtxModule;
import dev.warpsweep.isa.ptx.PtxVariable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjLongConsumer;
import jcuda.driver.CUmodule;

/** A module that a traced program has loaded, with every kernel instrumented that can be. */
final class ProgramModule {
  private final PtxModule module;
  private final Map<PtxFunction, Kernel> kernels = new LinkedHashMap<>();
  private final Map<Kernel, Lowering> lowerings = new HashMap<>();
  private final MachineCode code;
  private final MachineModule machine;
  private final Map<String, String> sources;
  private final TracedModule traced;

  ProgramModule(Gpu gpu, CUmodule handle, String ptx, String fileName) {
    module = PtxModule.parse(ptx, fileName);
    BadInputException refusal = new BadInputException(fileName + " has no kernel");
    for (PtxFunction entry : module.entries()) {
      try {
        kernels.put(entry, Kernel.of(module, entry.name()));
      } catch (BadInputException e) {
        refusal = e;
      }
    }
    if (kernels.isEmpty()) {
      throw refusal;
    }
    List<String> options = List.of("-arch=" + Cubin.archFor(module, gpu.target()), "-lineinfo");
    code = Cubin.assemble(module.text(), options).disassemble();
    sources = Binary.sourcesOf(module, ptx);
    machine =
        new MachineModule(new Binary(fileName, gpu.target(), "", ptx, Map.of(), code, sources));
    traced =
        new TracedModule(
            gpu,
            handle,
            List.copyOf(kernels.values()),
            GpuBackend.logBytesFor(gpu),
            fileName + ": ");
  }

  /** A kernel that could not be instrumented is refused here, with the reason. */
  Kernel kernel(String name) {
    return kernels.computeIfAbsent(module.entry(name), entry -> Kernel.of(module, entry.name()));
  }

  /** Gives each {@code __device__} variable that a kernel uses, with its address. */
  void forEachGlobal(ObjLongConsumer<PtxVariable> action) {
    kernels.values().stream()
        .flatMap(kernel -> kernel.globals().stream())
        .distinct()
        .forEach(global -> action.accept(global, traced.loaded().addressOf(global.name())));
  }

  Lowering lowering(Kernel kernel) {
    return lowerings.computeIfAbsent(kernel, unused -> Lowering.of(kernel, code.listing()));
  }

  MachineKernel machineCode(Kernel kernel) {
    return machine.kernel(machine.entry(kernel.entry().name()));
  }

  Map<String, String> sources() {
    return sources;
  }

  TracedModule traced() {
    return traced;
  }
}
