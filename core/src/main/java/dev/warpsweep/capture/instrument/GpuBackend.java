package dev.warpsweep.capture.instrument;

import dev.warpsweep.BadInputException;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.workload.Allocation;
import dev.warpsweep.workload.Fill;
import dev.warpsweep.workload.KernelCall;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import jcuda.CudaException;
import jcuda.driver.CUmodule;
import org.jspecify.annotations.Nullable;

/** Captures by running instrumented kernels on a GPU, through JCuda. */
public final class GpuBackend implements PtxBackend {
  private static final int MIB_SHIFT = 20;

  private final Gpu gpu;
  private final long logBytes;
  private final int totalMib;

  /** Variants that are captured side by side wait here until their memory is free. */
  private final Semaphore freeMib;

  public GpuBackend(Gpu gpu) {
    this.gpu = gpu;
    logBytes = logBytesFor(gpu);
    totalMib = (int) ((gpu.freeBytes() / 4 * 3) >> MIB_SHIFT);
    freeMib = new Semaphore(totalMib, true);
  }

  /** A sixteenth of the free memory, and at most 2 GiB. */
  public static long logBytesFor(Gpu gpu) {
    return Math.min(gpu.freeBytes() / 16, 2L << 30);
  }

  public Gpu gpu() {
    return gpu;
  }

  @Override
  public String name() {
    return "gpu";
  }

  @Override
  public String device() {
    return gpu.name();
  }

  @Override
  public Execution load(PtxProgram program) {
    long bytes = 2 * program.buffers().stream().mapToLong(Buffer::bytes).sum() + logBytes;
    GpuExecution execution =
        new GpuExecution(program, (int) Math.min(totalMib, (bytes >> MIB_SHIFT) + 1));
    try {
      execution.fill();
      return execution;
    } catch (RuntimeException e) {
      execution.close();
      throw e;
    }
  }

  private final class GpuExecution implements Execution {
    private final PtxProgram program;
    private final TracedModule module;
    private final int mib;
    private final Scratch memory = new Scratch(gpu);
    private final List<DeviceBuffer> buffers = new ArrayList<>();
    private final List<ImageObject> images = new ArrayList<>();

    GpuExecution(PtxProgram program, int mib) {
      this.program = program;
      this.mib = mib;
      String name = program.variant().workload() + " " + program.variant().name() + ": ";
      List<Kernel> kernels = program.kernels().stream().distinct().toList();
      module = new TracedModule(gpu, new CUmodule(), kernels, logBytes, name);
      freeMib.acquireUninterruptibly(mib);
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
      program.globals().forEach(global -> add(module.loaded().addressOf(global.name()), null));
      program
          .fills()
          .forEach(
              (variable, fill) ->
                  write(fill.at(this::addressOf), module.loaded().addressOf(variable.name())));
    }

    @Override
    public void run(int launch, Recording recording) {
      KernelCall call = program.variant().launches().get(launch);
      List<byte[]> parameters =
          call.arguments().stream().map(argument -> argument.bytes(this::addressOf)).toList();
      try {
        module.record(program.kernels().get(launch), call, parameters, buffers, recording, false);
      } catch (CudaException e) {
        throw new BadInputException(
            "the GPU reports "
                + e.getMessage()
                + ", in this variant or one that ran before it; --on cpu locates faults",
            e);
      }
    }

    @Override
    public void close() {
      try {
        images.forEach(ImageObject::close);
        memory.close();
        module.close();
      } finally {
        freeMib.release(mib);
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
}
