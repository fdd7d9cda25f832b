package dev.warpsweep.capture.instrument;

import dev.warpsweep.BadInputException;
import dev.warpsweep.capture.instrument.lower.Lowering;
import dev.warpsweep.capture.instrument.lower.NotLowerable;
import dev.warpsweep.capture.program.LaunchSink;
import dev.warpsweep.capture.program.MachineKernel;
import dev.warpsweep.capture.program.MachineModule;
import dev.warpsweep.capture.program.ModuleBuffers;
import dev.warpsweep.compile.Binary;
import dev.warpsweep.compile.Cubin;
import dev.warpsweep.isa.cubin.CubinFile;
import dev.warpsweep.isa.cubin.CubinKernel;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.StateSpace;
import dev.warpsweep.workload.KernelCall;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import jcuda.driver.CUdevice_attribute;
import jcuda.driver.CUmodule;
import org.jspecify.annotations.Nullable;

/**
 * A module on the GPU whose launches are traced: by lowering their logs where that is exact, and
 * otherwise by the executor. Its variables are those that the program uses.
 */
public final class TracedModule implements AutoCloseable {
  private final Gpu gpu;
  private final MachineModule module;
  private final ModuleBuffers moduleBuffers;
  private final String subject;
  private final long logBytes;
  private final @Nullable InstrumentedModule instrumented;
  private final LoadedModule loaded;
  private final DeviceExecutor executor;
  private final Map<MachineKernel, Optional<Lowering>> lowerings = new HashMap<>();

  /**
   * Loads a module into {@code handle}.
   *
   * @param toInstrument the kernels to instrument, if they can be
   * @param subject what a warning starts with
   */
  public TracedModule(
      Gpu gpu,
      CUmodule handle,
      MachineModule module,
      ModuleBuffers moduleBuffers,
      List<MachineKernel> toInstrument,
      String subject) {
    this.gpu = gpu;
    this.module = module;
    this.moduleBuffers = moduleBuffers;
    this.subject = subject;
    logBytes = gpu.logBytes();
    Binary binary = module.binary();
    boolean hasPtx = !binary.ptx().isEmpty();
    boolean isNative = module.cubin().generation() == gpu.generation();
    if (!isNative && !(hasPtx && gpu.runs(binary.target()))) {
      throw new BadInputException(
          "code for sm_%d does not run on this GPU, which is %s; use --on cpu"
              .formatted(module.cubin().generation(), gpu.target()));
    }
    List<String> entries = toInstrument.stream().map(kernel -> kernel.entry().name()).toList();
    instrumented =
        hasPtx ? InstrumentedModule.load(gpu, handle, binary.module(), entries).orElse(null) : null;
    loaded =
        instrumented != null
            ? instrumented.loaded
            : new LoadedModule(
                gpu,
                handle,
                isNative
                    ? binary.code().image()
                    : Cubin.assemble(binary.ptx(), List.of("-arch=" + gpu.target())).image());
    executor = new DeviceExecutor(gpu, module, moduleBuffers, loaded);
  }

  /** The module's {@code __device__} variables. */
  public List<DeviceBuffer> variables() {
    return moduleBuffers.globals().entrySet().stream()
        .map(
            global ->
                new DeviceBuffer(
                    moduleBuffers.all().get(global.getValue()),
                    global.getValue(),
                    addressOf(global.getKey()),
                    null))
        .toList();
  }

  long addressOf(CubinFile.Symbol variable) {
    return loaded.addressOf(variable.name());
  }

  /**
   * Traces a launch, which has the effect of running once.
   *
   * @param buffers all that the kernel may reach, module variables included
   * @param prints whether an instrumented kernel's own printing is let through
   */
  public void trace(
      MachineKernel kernel,
      KernelCall call,
      List<byte[]> parameters,
      List<DeviceBuffer> buffers,
      LaunchSink sink,
      boolean prints) {
    requireSharedMemory(kernel, call);
    try (InstrumentedLaunch launch = launchOf(kernel, call, parameters, buffers)) {
      if (launch != null) {
        launch.prepare(module.cubin());
      }
      if (launch == null || !lower(kernel, launch, sink)) {
        executor.trace(kernel, call, parameters, buffers, sink);
      }
      if (launch != null) {
        launch.racingBuffer().ifPresent(buffer -> warn(call, buffer));
        launch.run(prints);
      } else if (instrumented != null) {
        instrumented.runUnchecked(kernel.entry().name(), call, parameters, prints);
      } else {
        loaded.launch(kernel.entry().name(), call, parameters);
        gpu.synchronize();
      }
    }
  }

  @Override
  public void close() {
    if (instrumented != null) {
      instrumented.close();
    } else {
      loaded.close();
    }
  }

  /** Null if the kernel is not instrumented. */
  @Nullable InstrumentedLaunch launchOf(
      MachineKernel kernel, KernelCall call, List<byte[]> parameters, List<DeviceBuffer> buffers) {
    InstrumentedModule own = instrumented;
    return own == null
        ? null
        : own.kernel(kernel.entry().name())
            .map(
                ptx ->
                    new InstrumentedLaunch(
                        own,
                        new LaunchContext(ptx, call, own.rewritten.probes(), buffers),
                        parameters))
            .orElse(null);
  }

  /** Returns false, with the buffers as they first were, if the launch cannot be lowered. */
  private boolean lower(MachineKernel kernel, InstrumentedLaunch launch, LaunchSink sink) {
    Lowering lowering =
        lowerings
            .computeIfAbsent(kernel, unused -> loweringOf(kernel, launch.context.kernel()))
            .orElse(null);
    if (lowering == null) {
      return false;
    }
    try {
      launch.log(
          sink.begin(lowering.code(), 0),
          sink::more,
          new LoweredRecording(lowering, launch.context, sink),
          logBytes);
      return true;
    } catch (NotLowerable inexact) {
      launch.restore();
      return false;
    }
  }

  /** Logged offsets are the real kernel's only if instrumenting has left its variables in place. */
  private Optional<Lowering> loweringOf(MachineKernel kernel, Kernel ptx) {
    CubinKernel logging =
        Objects.requireNonNull(
            Objects.requireNonNull(instrumented).cubin.kernels().get(kernel.entry().name()));
    boolean inPlace =
        logging.sharedBytes(0) == kernel.entry().sharedBytes(0)
            && ptx.variables().stream()
                .filter(variable -> variable.space() == StateSpace.CONST)
                .allMatch(
                    constant ->
                        InstrumentedLaunch.constantOffset(module.cubin(), constant).isPresent());
    try {
      return inPlace
          ? Optional.of(new Lowering(ptx, kernel, executor.executor::addressOf))
          : Optional.empty();
    } catch (NotLowerable inexact) {
      return Optional.empty();
    }
  }

  private void warn(KernelCall call, String buffer) {
    System.err.println(
        "warpsweep: "
            + subject
            + call.kernel()
            + " leaves other bytes in '"
            + buffer
            + "' when instrumented than when not. It may have a data race, and its trace shows one outcome");
  }

  private void requireSharedMemory(MachineKernel kernel, KernelCall call) {
    long needed = kernel.sharedBytes(call);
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
}
