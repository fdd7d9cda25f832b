package dev.warpsweep.capture.instrument;

import dev.warpsweep.BadInputException;
import dev.warpsweep.compile.Cubin;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.Layout;
import dev.warpsweep.isa.ptx.PtxModule;
import dev.warpsweep.isa.ptx.PtxVariable;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.trace.Generic;
import dev.warpsweep.workload.KernelCall;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import jcuda.driver.CUdevice_attribute;
import jcuda.driver.CUlimit;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;

/**
 * A module on the GPU whose launches are recorded. Its variables are those that the program uses.
 */
public final class TracedModule implements AutoCloseable {
  /** With 64 registers, a block of any size fits an SM. */
  private static final String REGISTER_LIMIT = "-maxrregcount=64";

  /** Else the assembler fuses a multiply and an add or not by whether a probe stands between. */
  private static final String NO_FUSING = "--fmad=false";

  private static final int RECURSION_STACK_BYTES = 16 << 10;

  private final Gpu gpu;
  private final Instrumenter.Result instrumented;
  private final LoadedModule loaded;
  private final PlainRun plain;
  private final long logBytes;
  private final String subject;

  /**
   * Instruments and loads kernels of one module, into {@code handle}.
   *
   * @param logBytes the size that a log keeps to, unless one block needs more
   * @param subject what a warning starts with
   */
  public TracedModule(
      Gpu gpu, CUmodule handle, List<Kernel> kernels, long logBytes, String subject) {
    this.gpu = gpu;
    this.logBytes = logBytes;
    this.subject = subject;
    PtxModule module = kernels.get(0).module();
    if (!gpu.runs(module.target())) {
      throw new BadInputException(
          "code for "
              + module.target()
              + " does not run on this GPU, which is "
              + gpu.target()
              + "; use --on cpu");
    }
    List<String> options = options(module, gpu.target());
    instrumented = Instrumenter.rewrite(kernels);
    Cubin cubin = Cubin.assemble(instrumented.ptx(), options);
    if (cubin.report().contains("cannot be statically determined")) {
      reserveStack();
    }
    loaded = new LoadedModule(gpu, handle, cubin);
    plain = new PlainRun(gpu, loaded, module, options);
  }

  static List<String> options(PtxModule module, String target) {
    return List.of("-arch=" + Cubin.archFor(module, target), REGISTER_LIMIT, NO_FUSING);
  }

  public LoadedModule loaded() {
    return loaded;
  }

  /**
   * Runs a launch, with the effect of running it once, and records it.
   *
   * @param buffers all that the kernel may reach, module variables included
   * @param prints whether the kernel's own printing is let through
   */
  public void record(
      Kernel kernel,
      KernelCall call,
      List<byte[]> parameters,
      List<DeviceBuffer> buffers,
      Recording recording,
      boolean prints) {
    requireSharedMemory(kernel, call);
    try (Scratch scratch = new Scratch(gpu);
        Snapshot snapshot = new Snapshot(gpu)) {
      long parameterCopy = scratch.holding(parameterBlock(kernel, parameters));
      Regions regions = locate(kernel, call, parameters, scratch);
      Layout layout = kernel.layout();
      regions.add(
          parameterCopy,
          layout.constantBytes() - layout.parameterOffset(),
          Generic.CONSTANT_WINDOW + layout.parameterOffset());
      for (DeviceBuffer buffer : buffers) {
        snapshot.take(buffer);
        if (buffer.image() == null) {
          regions.add(buffer.address(), buffer.buffer().bytes(), buffer.buffer().base());
        }
      }
      long table = scratch.holding(regions.table());
      LaunchContext launch =
          new LaunchContext(kernel, call, instrumented.probes(), regions, buffers);
      Consumer<Control> pass =
          control -> {
            snapshot.restore();
            control.regions(table, regions).address(Control.PARAMETERS, parameterCopy);
            Optional<Control.Fault> fault = run(kernel, call, call.grid(), parameters, control);
            if (fault.isPresent()) {
              throw launch.describe(fault.get());
            }
          };
      try (LogReader reader = new LogReader(gpu, launch, recording, logBytes, pass)) {
        reader.read();
      }
      plain.firstDifference(launch, parameters, snapshot).ifPresent(buffer -> warn(call, buffer));
      pass.accept(new Control(launch.warpsPerBlock()).prints(prints));
    }
  }

  @Override
  public void close() {
    plain.close();
    loaded.close();
  }

  private void warn(KernelCall call, String buffer) {
    System.err.println(
        "warpsweep: "
            + subject
            + call.kernel()
            + " leaves other bytes in '"
            + buffer
            + "' when traced than when not. It may have a data race; its trace is of the traced run");
  }

  /** Asks the GPU where the kernel's variables are. */
  private Regions locate(Kernel kernel, KernelCall call, List<byte[]> parameters, Scratch scratch) {
    List<PtxVariable> variables =
        Objects.requireNonNull(instrumented.located().get(kernel.entry()));
    int bytes = Long.BYTES * (variables.size() + 1);
    long answers = scratch.allocate(bytes);
    run(
        kernel,
        call,
        new Dim3(1, 1, 1),
        parameters,
        new Control(0).address(Control.ADDRESSES, answers));
    ByteBuffer found = gpu.download(answers, bytes);
    Map<PtxVariable, Long> addresses = new LinkedHashMap<>();
    variables.forEach(variable -> addresses.put(variable, found.getLong()));
    Regions regions = new Regions();
    regions.addVariables(kernel, addresses, call.sharedBytes());
    if (instrumented.probes().stream().anyMatch(Probe.Push.class::isInstance)) {
      regions.addCalledFrames(found.getLong());
    }
    return regions;
  }

  private Optional<Control.Fault> run(
      Kernel kernel, KernelCall call, Dim3 grid, List<byte[]> parameters, Control control) {
    long address = loaded.addressOf(Control.NAME);
    gpu.upload(address, control.bytes());
    loaded.launch(kernel.entry().name(), grid, call.block(), call.sharedBytes(), parameters);
    return Control.faultIn(gpu.download(address, Control.BYTES));
  }

  private static byte[] parameterBlock(Kernel kernel, List<byte[]> parameters) {
    Layout layout = kernel.layout();
    ByteBuffer block =
        ByteBuffer.allocate((int) (layout.constantBytes() - layout.parameterOffset()));
    List<PtxVariable> declared = kernel.entry().parameterVariables();
    for (int i = 0; i < declared.size(); i++) {
      block.put(
          (int) (layout.offsetOf(declared.get(i)) - layout.parameterOffset()), parameters.get(i));
    }
    return block.array();
  }

  private void requireSharedMemory(Kernel kernel, KernelCall call) {
    long needed = kernel.layout().staticSharedBytes() + call.sharedBytes();
    int most =
        gpu.attribute(CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    if (needed > most) {
      throw new BadInputException(
          "a block needs "
              + needed
              + " bytes of shared memory, and this GPU allows "
              + most
              + "; use --on cpu");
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
