package dev.warpsweep.workload;

import dev.warpsweep.trace.Dim3;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One launch as a workload asks for it.
 *
 * @param kernel as in the source, with the parameters of a template put in: {@code sgemm<64, 32>}
 * @param carveoutPct the preferred carve-out, or {@link dev.warpsweep.trace.Launch#DRIVER_CHOOSES}
 * @param cluster in blocks; 1x1x1 for an ordinary launch
 * @param cooperative whether all blocks are resident together, as {@code grid.sync()} needs
 */
public record KernelCall(
    String kernel,
    Dim3 grid,
    Dim3 block,
    int sharedBytes,
    int carveoutPct,
    List<Argument> arguments,
    Dim3 cluster,
    boolean cooperative)
    implements Serializable {
  private static final int MAX_THREADS = 1024;
  private static final int MAX_BLOCK_Z = 64;
  private static final int MAX_GRID_YZ = 65535;

  /** An ordinary launch. */
  public KernelCall(
      String kernel,
      Dim3 grid,
      Dim3 block,
      int sharedBytes,
      int carveoutPct,
      List<Argument> arguments) {
    this(kernel, grid, block, sharedBytes, carveoutPct, arguments, new Dim3(1, 1, 1), false);
  }

  /** The tensor maps among its arguments. */
  public Stream<TensorMapArgument> tensorMaps() {
    return arguments.stream()
        .flatMap(argument -> argument.parts().stream())
        .flatMap(
            part ->
                part instanceof Argument.Tensor tensor ? Stream.of(tensor.map()) : Stream.empty());
  }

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
    } else if (grid.x() % cluster.x() != 0
        || grid.y() % cluster.y() != 0
        || grid.z() % cluster.z() != 0) {
      return Optional.of("cluster " + cluster + " does not divide grid " + grid);
    }
    return tensorMaps().flatMap(map -> map.flaw().stream()).findFirst();
  }
}
