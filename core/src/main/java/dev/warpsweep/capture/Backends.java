package dev.warpsweep.capture;

import dev.warpsweep.BadInputException;
import dev.warpsweep.capture.execute.ExecutingBackend;
import dev.warpsweep.capture.instrument.Gpu;
import dev.warpsweep.capture.instrument.GpuBackend;
import dev.warpsweep.capture.program.Backend;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The choice of where kernels run while they are captured. Both back ends give the same trace. */
public enum Backends {
  GPU,
  CPU,
  /** The CPU, which is quicker and skips what repeats. A GPU, if there is one, gives the target. */
  ANY;

  /** The GPU that this choice captures on or for, if any. */
  public Optional<Gpu> gpu() {
    if (this == GPU && Local.BACKEND == null) {
      throw new BadInputException("--on gpu: " + Local.ABSENCE + "; use --on cpu");
    }
    return this == CPU ? Optional.empty() : Optional.ofNullable(Local.BACKEND).map(GpuBackend::gpu);
  }

  /** A back end on this machine for code compiled for {@code target}, such as {@code sm_90}. */
  public Backend open(String target) {
    boolean onGpu = this == GPU && gpu().isPresent();
    return onGpu ? Objects.requireNonNull(Local.BACKEND) : new ExecutingBackend();
  }

  /** One for the process, which looks for the driver once, and only when a GPU may be wanted. */
  private static final class Local {
    static final @Nullable GpuBackend BACKEND;
    static final String ABSENCE;

    static {
      GpuBackend backend = null;
      String absence = "";
      try {
        backend = new GpuBackend(Gpu.first());
      } catch (BadInputException e) {
        absence = String.valueOf(e.getMessage());
      }
      BACKEND = backend;
      ABSENCE = absence;
    }
  }
}
