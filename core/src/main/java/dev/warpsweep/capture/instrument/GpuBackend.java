package dev.warpsweep.capture.instrument;

import dev.warpsweep.capture.execute.ExecutingBackend;
import dev.warpsweep.capture.program.Backend;
import dev.warpsweep.capture.program.LaunchSink;
import dev.warpsweep.capture.program.Program;
import dev.warpsweep.trace.Buffer;
import java.util.concurrent.Semaphore;

/** Captures by running kernels on a GPU, through JCuda. */
public final class GpuBackend implements Backend {
  private static final int MIB_SHIFT = 20;

  private final Gpu gpu;
  private final long logBytes;
  private final int totalMib;

  /** Variants that are captured side by side wait here until their memory is free. */
  private final Semaphore freeMib;

  public GpuBackend(Gpu gpu) {
    this.gpu = gpu;
    logBytes = gpu.logBytes();
    totalMib = (int) ((gpu.freeBytes() / 4 * 3) >> MIB_SHIFT);
    freeMib = new Semaphore(totalMib, true);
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
  public Runner open(Program program) {
    // Only the executor is given a workload's tensor maps and clusters.
    boolean executed =
        program.variant().launches().stream()
            .anyMatch(
                call -> call.cluster().count() > 1 || call.tensorMaps().findAny().isPresent());
    if (!executed) {
      return () -> load(program);
    }
    Backend cpu = new ExecutingBackend();
    Runner runner = cpu.open(program);
    return () -> new ExecutionElsewhere(runner.load(), cpu.name());
  }

  private record ExecutionElsewhere(Execution execution, String backend) implements Execution {
    @Override
    public void run(int launch, LaunchSink sink) {
      execution.run(launch, sink);
      sink.tracedBy(backend);
    }

    @Override
    public void close() {
      execution.close();
    }
  }

  GpuExecution load(Program program) {
    long bytes = 2 * program.buffers().stream().mapToLong(Buffer::bytes).sum() + logBytes;
    int mib = (int) Math.min(totalMib, (bytes >> MIB_SHIFT) + 1);
    GpuExecution execution = new GpuExecution(gpu, program, () -> freeMib.release(mib));
    freeMib.acquireUninterruptibly(mib);
    try {
      execution.fill();
      return execution;
    } catch (RuntimeException e) {
      execution.close();
      throw e;
    }
  }
}
