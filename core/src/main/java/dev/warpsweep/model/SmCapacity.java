package dev.warpsweep.model;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Launch;
import java.io.Serializable;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * What an SM has for its resident blocks, and how many blocks each resource leaves room for.
 *
 * @param registerFiles a warp's registers must all lie in one, that of its scheduler
 * @param sharedBytes the largest carve-out
 */
public record SmCapacity(int blocks, int warps, int registers, int registerFiles, int sharedBytes)
    implements Serializable {
  static final int MAX_THREADS_PER_BLOCK = 1024;
  static final int MAX_REGISTERS_PER_BLOCK = 65_536;
  private static final int REGISTER_UNIT = 256;

  public static SmCapacity of(Architecture gpu) {
    int[] carveouts = gpu.carveoutsBytes();
    return new SmCapacity(
        gpu.whole(Key.SM_MAX_BLOCKS),
        gpu.whole(Key.SM_MAX_WARPS),
        gpu.whole(Key.SM_REGISTERS),
        gpu.whole(Key.SM_SCHEDULERS),
        carveouts[carveouts.length - 1]);
  }

  /** An SM that holds at least as many blocks of any launch as one of any of these GPUs. */
  public static SmCapacity mostOf(List<Architecture> gpus) {
    List<SmCapacity> all = gpus.stream().map(SmCapacity::of).toList();
    return new SmCapacity(
        most(all, SmCapacity::blocks),
        most(all, SmCapacity::warps),
        most(all, SmCapacity::registers),
        1,
        most(all, SmCapacity::sharedBytes));
  }

  /** A bound on the resident blocks, whatever carve-out the driver picks. */
  public int mostBlocks(Launch launch) {
    int blockWarps = launch.warpsPerBlock();
    return Math.min(
        Math.min(blocks, byShared(sharedBytes, usedSharedBytes(launch))),
        Math.min(byWarps(blockWarps), byRegisters(launch.resources().registers(), blockWarps)));
  }

  public int byWarps(int blockWarps) {
    return blockWarps * LanePattern.LANES > MAX_THREADS_PER_BLOCK ? 0 : warps / blockWarps;
  }

  /** Registers go to warps in units. */
  int byRegisters(int threadRegisters, int blockWarps) {
    if (threadRegisters == 0) {
      return Integer.MAX_VALUE;
    }
    long perWarp = roundUp((long) LanePattern.LANES * threadRegisters, REGISTER_UNIT);
    if (perWarp * roundUp(blockWarps, registerFiles) > MAX_REGISTERS_PER_BLOCK) {
      return 0;
    }
    return (int) (registers / registerFiles / perWarp * registerFiles / blockWarps);
  }

  int byShared(int carveoutBytes, long blockBytes) {
    return blockBytes == 0 ? blocks : (int) (carveoutBytes / blockBytes);
  }

  static long usedSharedBytes(Launch launch) {
    return (long) launch.resources().staticSharedBytes() + launch.dynamicSharedBytes();
  }

  static long roundUp(long value, int unit) {
    return (value + unit - 1) / unit * unit;
  }

  private static int most(List<SmCapacity> all, ToIntFunction<SmCapacity> resource) {
    return all.stream().mapToInt(resource).max().orElseThrow();
  }
}
