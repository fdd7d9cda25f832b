package dev.warpsweep.capture.instrument;

import dev.warpsweep.BadInputException;
import dev.warpsweep.compile.Cubin;
import dev.warpsweep.isa.cubin.CubinFile;
import dev.warpsweep.isa.ptx.Call;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.PtxFunction;
import dev.warpsweep.isa.ptx.PtxModule;
import dev.warpsweep.workload.KernelCall;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import jcuda.driver.CUlimit;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;

/** A module on the GPU in which some kernels check their accesses, and log them when told to. */
final class InstrumentedModule implements AutoCloseable {
  /** With 64 registers, a block of any size fits an SM. */
  private static final String REGISTER_LIMIT = "-maxrregcount=64";

  /** Else the assembler fuses a multiply and an add or not by whether a probe stands between. */
  private static final String NO_FUSING = "--fmad=false";

  private static final int RECURSION_STACK_BYTES = 16 << 10;

  final Gpu gpu;
  final Instrumenter.Result rewritten;
  final CubinFile cubin;
  final LoadedModule loaded;
  final PlainRun plain;
  private final List<Kernel> kernels;

  private InstrumentedModule(Gpu gpu, CUmodule handle, List<Kernel> kernels) {
    this.gpu = gpu;
    this.kernels = kernels;
    PtxModule module = kernels.get(0).module();
    List<String> options = options(module, gpu.target());
    rewritten = Instrumenter.rewrite(kernels);
    Cubin assembled = Cubin.assemble(rewritten.ptx(), options);
    cubin = CubinFile.parse(assembled.image(), module.fileName());
    if (assembled.report().contains("cannot be statically determined")) {
      reserveStack();
    }
    loaded = new LoadedModule(gpu, handle, assembled.image());
    plain = new PlainRun(gpu, loaded, module, options);
  }

  /**
   * Loads a module into {@code handle}, unless none of these entries can be instrumented. Nor does
   * it if one calls through a pointer, whose value would not be that of the real machine code.
   */
  static Optional<InstrumentedModule> load(
      Gpu gpu, CUmodule handle, PtxModule module, List<String> entries) {
    List<Kernel> kernels =
        entries.stream()
            .flatMap(entry -> unlessRefused(() -> Kernel.of(module, entry)).stream())
            .toList();
    Stream<PtxFunction> reached =
        kernels.size() < entries.size()
            ? module.functions().stream()
            : kernels.stream().flatMap(kernel -> kernel.functions().stream());
    boolean callsByPointer =
        reached
            .flatMap(function -> function.instructions().stream())
            .anyMatch(at -> at.is("call") && Call.of(at).isIndirect());
    return kernels.isEmpty() || callsByPointer
        ? Optional.empty()
        : unlessRefused(() -> new InstrumentedModule(gpu, handle, kernels));
  }

  static List<String> options(PtxModule module, String target) {
    return List.of("-arch=" + Cubin.archFor(module, target), REGISTER_LIMIT, NO_FUSING);
  }

  /** The kernel with this mangled name, if it is instrumented. */
  Optional<Kernel> kernel(String entry) {
    return kernels.stream().filter(kernel -> kernel.entry().name().equals(entry)).findAny();
  }

  /** Runs a launch as the control block says, and returns its first fault. */
  Optional<Control.Fault> run(
      String entry, KernelCall call, List<byte[]> parameters, Control control) {
    long address = loaded.addressOf(Control.NAME);
    gpu.upload(address, control.bytes());
    loaded.launch(entry, call, parameters);
    return Control.faultIn(gpu.download(address, Control.BYTES));
  }

  /** Runs a kernel that is not instrumented, though the functions that it calls may be. */
  void runUnchecked(String entry, KernelCall call, List<byte[]> parameters, boolean prints) {
    Regions everything = new Regions();
    everything.add(1, Long.MAX_VALUE - 1, 1);
    try (Scratch scratch = new Scratch(gpu)) {
      Control control =
          new Control(call.warpsPerBlock())
              .regions(scratch.holding(everything.table()), everything)
              .prints(prints);
      if (run(entry, call, parameters, control).isPresent()) {
        throw new BadInputException(
            call.kernel() + " faults on the GPU; --on cpu with --exact locates faults");
      }
    }
  }

  @Override
  public void close() {
    plain.close();
    loaded.close();
  }

  /** What the rewriting or the assembler refuses is left to the executor, which has its own say. */
  private static <T> Optional<T> unlessRefused(Supplier<T> attempt) {
    try {
      return Optional.of(attempt.get());
    } catch (BadInputException refused) {
      return Optional.empty();
    }
  }

  /** The driver's default of 1 KiB is too little for recursion with the logging calls in it. */
  private void reserveStack() {
    long[] bytes = new long[1];
    gpu.call(() -> JCudaDriver.cuCtxGetLimit(bytes, CUlimit.CU_LIMIT_STACK_SIZE));
    if (bytes[0] < RECURSION_STACK_BYTES) {
      gpu.call(() -> JCudaDriver.cuCtxSetLimit(CUlimit.CU_LIMIT_STACK_SIZE, RECURSION_STACK_BYTES));
    }
  }
}
