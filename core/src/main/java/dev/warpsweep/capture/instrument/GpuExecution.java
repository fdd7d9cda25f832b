package dev.warpsweep.capture.instrument;

import dev.warpsweep.BadInputException;
import dev.warpsweep.capture.program.Backend;
import dev.warpsweep.capture.program.LaunchSink;
import dev.warpsweep.capture.program.Program;
import dev.warpsweep.workload.Allocation;
import dev.warpsweep.workload.Fill;
import dev.warpsweep.workload.KernelCall;
import dev.warpsweep.workload.Variant;
import java.util.ArrayList;
import java.util.List;
import jcuda.CudaException;
import jcuda.driver.CUmodule;
import org.jspecify.annotations.Nullable;

/** One pass through a workload's launches, over buffers of its own on the GPU. */
final class GpuExecution implements Backend.Execution {
  final TracedModule module;
  final List<DeviceBuffer> buffers = new ArrayList<>();
  private final Gpu gpu;
  private final Program program;
  private final Runnable whenClosed;
  private final Scratch memory;
  private final List<ImageObject> images = new ArrayList<>();

  GpuExecution(Gpu gpu, Program program, Runnable whenClosed) {
    this.gpu = gpu;
    this.program = program;
    this.whenClosed = whenClosed;
    memory = new Scratch(gpu);
    Variant variant = program.variant();
    // Instrumented blocks need more registers, so fewer are resident than grid.sync() may need.
    boolean cooperative = variant.launches().stream().anyMatch(KernelCall::cooperative);
    module =
        new TracedModule(
            gpu,
            new CUmodule(),
            program.module(),
            program.moduleBuffers(),
            cooperative ? List.of() : program.kernels().stream().distinct().toList(),
            variant.workload() + " " + variant.name() + ": ");
  }

  /** Managed and mapped buffers are plain memory here: where one lives changes no address. */
  void fill() {
    for (Allocation allocation : program.variant().buffers()) {
      long address = memory.allocate(allocation.bytes());
      // A buffer may point into itself, and into those before it.
      write(allocation.at(index -> index < buffers.size() ? addressOf(index) : address), address);
      Allocation.Image shape = allocation.image();
      if (shape == null) {
        add(address, null);
      } else {
        ImageObject image = new ImageObject(gpu, shape, allocation.type());
        images.add(image);
        image.view().copyFrom(address);
        add(image.handle(), image.view());
      }
    }
    buffers.addAll(module.variables());
    program
        .fills()
        .forEach((variable, fill) -> write(fill.at(this::addressOf), module.addressOf(variable)));
  }

  @Override
  public void run(int launch, LaunchSink sink) {
    KernelCall call = program.variant().launches().get(launch);
    try {
      module.trace(program.kernels().get(launch), call, parametersOf(call), buffers, sink, false);
    } catch (CudaException e) {
      throw new BadInputException(
          "the GPU reports "
              + e.getMessage()
              + ", in this variant or one that ran before it; --on cpu locates faults",
          e);
    }
  }

  List<byte[]> parametersOf(KernelCall call) {
    return call.arguments().stream().map(argument -> argument.bytes(this::addressOf)).toList();
  }

  @Override
  public void close() {
    try {
      images.forEach(ImageObject::close);
      memory.close();
      module.close();
    } finally {
      whenClosed.run();
    }
  }

  private long addressOf(int buffer) {
    return buffers.get(buffer).address();
  }

  private void add(long address, @Nullable DeviceImage image) {
    buffers.add(
        new DeviceBuffer(program.buffers().get(buffers.size()), buffers.size(), address, image));
  }

  private void write(Allocation allocation, long address) {
    int size = allocation.type().bytes();
    if (allocation.fill() instanceof Fill.Zeros) {
      gpu.zero(address, allocation.bytes());
    } else {
      gpu.upload(
          address,
          allocation.bytes(),
          (piece, at) -> allocation.write(at / size, piece.remaining() / size, piece));
    }
  }
}
