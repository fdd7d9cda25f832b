package dev.warpsweep.model;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import dev.warpsweep.trace.Launch;
import java.util.Arrays;
import java.util.Optional;

/** The occupancy calculator, and the carve-out that the driver picks. */
public final class Occupancies {

  private Occupancies() {}

  /** No block fits where {@link #obstacle} names a reason. */
  public static Occupancy of(Launch launch, Architecture gpu) {
    SmCapacity sm = SmCapacity.of(gpu);
    int warps = launch.warpsPerBlock();
    int byBlocks = sm.bySlots(launch);
    int byWarps = sm.byWarps(warps);
    int byRegisters = sm.byRegisters(launch.resources().registers(), warps);
    long blockBytes = sm.sharedBytesPerBlock(launch);
    int carveout =
        carveout(launch, gpu, blockBytes, Math.min(byBlocks, Math.min(byWarps, byRegisters)));
    int byShared = sm.byShared(carveout, blockBytes);
    return new Occupancy(byBlocks, Math.min(byRegisters, 1024), byShared, byWarps, carveout);
  }

  /** Why a launch cannot run on a GPU, if it cannot. */
  public static Optional<String> obstacle(Launch launch, Architecture gpu) {
    if (gpu.flaw().isPresent()) {
      return gpu.flaw();
    }
    Occupancy fit = of(launch, gpu);
    long threads = launch.block().count();
    String reason = "";
    if (fit.limitWarps() == 0) {
      reason =
          "needs "
              + threads
              + " threads in a block; the limit is "
              + Math.min(SmCapacity.MAX_THREADS_PER_BLOCK, gpu.threadsPerSm());
    } else if (fit.limitRegisters() == 0) {
      reason =
          "needs "
              + launch.resources().registers()
              + " registers for each of "
              + threads
              + " threads; a block can have "
              + Math.min(SmCapacity.MAX_REGISTERS_PER_BLOCK, gpu.whole(Key.SM_REGISTERS));
    } else if (fit.limitShared() == 0) {
      reason =
          "needs "
              + SmCapacity.usedSharedBytes(launch)
              + " bytes of shared memory in a block; the limit is "
              + Math.max(0, fit.carveoutBytes() - gpu.whole(Key.SHARED_RESERVED_BYTES));
    } else if (fit.limitBlocks() == 0) {
      reason =
          "needs "
              + launch.resources().barriers()
              + " barriers; an SM has "
              + gpu.whole(Key.SM_BARRIERS);
    } else if (l1Sets(gpu, fit) < 1) {
      reason =
          "l1.size_kib of "
              + gpu.whole(Key.L1_SIZE_KIB)
              + " leaves less than one set of L1 beside a carve-out of "
              + fit.carveoutBytes() / 1024
              + " KiB";
    }
    return Optional.of(reason).filter(text -> !text.isEmpty());
  }

  static int l1Sets(Architecture gpu, Occupancy occupancy) {
    int bytes = gpu.l1Bytes(occupancy.carveoutBytes());
    return bytes / gpu.whole(Key.L1_WAYS) / gpu.whole(Key.L1_LINE_BYTES);
  }

  /**
   * The driver's choice, as seen on Hopper: it leaves room for more blocks than fit, if that is
   * cheap.
   */
  private static int carveout(Launch launch, Architecture gpu, long blockBytes, int blocks) {
    int arrayBytes = 1024 * gpu.whole(Key.L1_SIZE_KIB);
    int[] all = gpu.carveoutsBytes();
    int[] sizes = Arrays.stream(all).filter(size -> size < arrayBytes || size == all[0]).toArray();
    int largest = sizes[sizes.length - 1];
    if (launch.carveoutPct() != Launch.DRIVER_CHOOSES) {
      return atLeast(sizes, Math.max(blockBytes, (long) largest * launch.carveoutPct() / 100));
    }
    long needed = blockBytes * Math.max(1, Math.min(blocks, largest / Math.max(1, blockBytes)));
    long spare =
        blocks < gpu.whole(Key.SHARED_SPARE_FROM_BLOCKS)
            ? 0
            : blockBytes * Math.min(2 * blocks, gpu.whole(Key.SHARED_SPARE_UP_TO_BLOCKS));
    if (SmCapacity.usedSharedBytes(launch) == 0) {
      spare = blockBytes * Math.min(4 * blocks, gpu.whole(Key.SM_MAX_BLOCKS));
    }
    double mostSpareBytes = arrayBytes * gpu.real(Key.SHARED_SPARE_PCT) / 100;
    int roomy = atLeast(sizes, spare);
    for (int index = sizes.length - 1; index >= 0 && roomy > mostSpareBytes; index--) {
      roomy = sizes[index];
    }
    return Math.max(atLeast(sizes, needed), roomy);
  }

  private static int atLeast(int[] sizes, long bytes) {
    return Arrays.stream(sizes)
        .filter(size -> size >= bytes)
        .findFirst()
        .orElse(sizes[sizes.length - 1]);
  }
}
