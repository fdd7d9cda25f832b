package dev.warpsweep.workload;

import dev.warpsweep.trace.Dim3;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * One launch as a workload asks for it.
 *
 * @param kernel as in the source, with the parameters of a template put in: {@code sgemm<64, 32>}
 * @param carveoutPct the preferred carve-out, or {@link dev.warpsweep.trace.Launch#DRIVER_CHOOSES}
 */
public record KernelCall(
    String kernel,
    Dim3 grid,
    Dim3 block,
    int sharedBytes,
    int carveoutPct,
    List<Argument> arguments)
    implements Serializable {
  private static final int MAX_THREADS = 1024;
  private static final int MAX_BLOCK_Z = 64;
  private static final int MAX_GRID_YZ = 65535;

  public int warpsPerBlock() {
    return block.warps();
  }

  /** Why no CUDA GPU accepts this shape, if so. */
  public Optional<String> flaw() {
    if (Math.max(block.x(), block.y()) > MAX_THREADS
        || block.z() > MAX_BLOCK_Z
        || block.count() > MAX_THREADS) {
      return Optional.of("block " + block + " is past the limit of 1024 threads, 64 along z");
    } else if (Math.max(grid.y(), grid.z()) > MAX_GRID_YZ) {
      return Optional.of("grid " + grid + " is past the limit of 65535 blocks along y and z");
    } else if (grid.count() == 0 || block.count() == 0) {
      return Optional.of("grid " + grid + " with block " + block + " has no threads");
    }
    return Optional.empty();
  }
}
