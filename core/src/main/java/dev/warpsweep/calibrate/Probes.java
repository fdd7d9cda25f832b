package dev.warpsweep.calibrate;

import dev.warpsweep.capture.instrument.Gpu;
import dev.warpsweep.capture.instrument.ImageObject;
import dev.warpsweep.capture.instrument.LoadedModule;
import dev.warpsweep.capture.instrument.Scratch;
import dev.warpsweep.compile.Cubin;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.workload.Allocation;
import dev.warpsweep.workload.ElementType;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import jcuda.Pointer;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.JCudaDriver;

/** Small kernels and copies, each of which measures one thing about the GPU at hand. */
final class Probes implements AutoCloseable {
  private static final int LINE_BYTES = 128;
  private static final int STEPS = 8192;
  private static final int REPEATS = 5;
  private static final int COPY_BYTES = 64 << 20;

  private final Gpu gpu;
  private final LoadedModule module;
  private final Scratch memory;
  private final long out;

  /** The rates of large copies in GB/s, and the time of the smallest. */
  record Copies(double pinned, double pinnedBack, double pageable, double leastNs) {}

  Probes(Gpu gpu) {
    this.gpu = gpu;
    module = new LoadedModule(gpu, Cubin.compile(source(), gpu.target()));
    memory = new Scratch(gpu);
    out = memory.allocate(2 * Long.BYTES);
  }

  static String source() {
    try (InputStream in = Probes.class.getResourceAsStream("probes.cu")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The median, so that the first runs, in which the clock is still rising, do not count. */
  double clockMhz() {
    return median(
        () -> {
          launch("clock_rate", 1, 1, out, 100_000_000);
          ByteBuffer result = gpu.download(out, 2 * Long.BYTES);
          return 1000.0 * (double) result.getLong() / (double) result.getLong();
        });
  }

  /** Cycles for each of a chain of loads round a ring, which is walked once before if warm. */
  double globalLatency(long ringBytes, boolean warm) {
    try (Scratch scratch = new Scratch(gpu)) {
      long lines = ringBytes / LINE_BYTES;
      long ring = scratch.allocate(ringBytes);
      return median(
          () -> {
            launch("link_lines", (int) (lines / 256 + 1), 256, ring, lines);
            return cyclesPerStep("chase_global", 1, warm ? lines : 32, ring);
          });
    }
  }

  double sharedLatency() {
    return cyclesPerStep("chase_shared", 1, STEPS, 0);
  }

  double textureLatency() {
    Allocation.Image shape =
        new Allocation.Image(
            2,
            new Dim3(16, 16, 1),
            1,
            false,
            Allocation.Filter.POINT,
            Allocation.Address.CLAMP,
            false);
    try (ImageObject image = new ImageObject(gpu, shape, ElementType.FLOAT32)) {
      image.view().copyFrom(memory.holding(new byte[16 * 16 * Float.BYTES]));
      return cyclesPerStep("chase_texture", 1, STEPS, image.handle());
    }
  }

  /**
   * Results a cycle on one SM. Pipes are a power of two wide, which the loop falls just short of.
   */
  double lanes(String pipe) {
    double measured = 1024 * 8 / cyclesPerStep("pipe_" + pipe, 1024, 32, 1);
    return Math.scalb(1.0, (int) Math.round(Math.log(measured) / Math.log(2)));
  }

  /** The interval at which one-warp blocks that do nothing are started. */
  double blockNs() {
    int blocks = 1 << 22;
    return (timeNs(() -> launch("empty", 2 * blocks, 32))
            - timeNs(() -> launch("empty", blocks, 32)))
        / blocks;
  }

  double dramReadGbPerS() {
    long bytes = Math.min(gpu.freeBytes() / 2, 8L << 30) >> 20 << 20;
    try (Scratch scratch = new Scratch(gpu)) {
      long data = scratch.allocate(bytes);
      gpu.zero(data, bytes);
      ToDoubleFunction<Long> readNs =
          size -> timeNs(() -> launch("read_all", (int) (size / (64 * 256)), 256, data, out));
      return (double) bytes / 2 / (readNs.applyAsDouble(bytes) - readNs.applyAsDouble(bytes / 2));
    }
  }

  Copies copies() {
    CUdeviceptr there = Gpu.pointer(memory.allocate(COPY_BYTES));
    Pointer pageable = Pointer.to(ByteBuffer.allocateDirect(COPY_BYTES));
    Pointer pinned = new Pointer();
    gpu.call(() -> JCudaDriver.cuMemAllocHost(pinned, COPY_BYTES));
    try {
      return new Copies(
          COPY_BYTES
              / timeNs(() -> gpu.call(() -> JCudaDriver.cuMemcpyHtoD(there, pinned, COPY_BYTES))),
          COPY_BYTES
              / timeNs(() -> gpu.call(() -> JCudaDriver.cuMemcpyDtoH(pinned, there, COPY_BYTES))),
          COPY_BYTES
              / timeNs(() -> gpu.call(() -> JCudaDriver.cuMemcpyHtoD(there, pageable, COPY_BYTES))),
          timeNs(() -> gpu.call(() -> JCudaDriver.cuMemcpyHtoD(there, pinned, 4))));
    } finally {
      gpu.call(() -> JCudaDriver.cuMemFreeHost(pinned));
    }
  }

  @Override
  public void close() {
    memory.close();
    module.close();
  }

  private double cyclesPerStep(String kernel, int threads, long warmUpSteps, long argument) {
    launch(kernel, 1, threads, out, warmUpSteps, STEPS, argument);
    return (double) gpu.download(out, Long.BYTES).getLong() / STEPS;
  }

  private void launch(String kernel, int blocks, int threads, long... arguments) {
    List<byte[]> parameters = Arrays.stream(arguments).mapToObj(LoadedModule::bytesOf).toList();
    module.launch(kernel, new Dim3(blocks, 1, 1), new Dim3(threads, 1, 1), 0, parameters);
  }

  /** On the host's clock, until the GPU is idle again. */
  private double timeNs(Runnable work) {
    return median(
        () -> {
          long start = System.nanoTime();
          work.run();
          gpu.synchronize();
          return (double) (System.nanoTime() - start);
        });
  }

  private static double median(DoubleSupplier measure) {
    return DoubleStream.generate(measure).limit(REPEATS).sorted().toArray()[REPEATS / 2];
  }
}
