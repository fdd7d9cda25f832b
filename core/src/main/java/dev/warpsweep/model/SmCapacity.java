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
 * @param reservedSharedBytes what the driver adds to each block's shared memory
 */
public record SmCapacity(
    int blocks,
    int warps,
    int registers,
    int registerFiles,
    int sharedBytes,
    int reservedSharedBytes,
    int sharedUnitBytes,
    int barriers)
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
        carveouts[carveouts.length - 1],
        gpu.whole(Key.SHARED_RESERVED_BYTES),
        gpu.whole(Key.SHARED_UNIT_BYTES),
        gpu.whole(Key.SM_BARRIERS));
  }

  /** An SM that holds at least as many blocks of any launch as one of any of these GPUs. */
  public static SmCapacity mostOf(List<Architecture> gpus) {
    List<SmCapacity> all = gpus.stream().map(SmCapacity::of).toList();
    return new SmCapacity(
        most(all, SmCapacity::blocks),
        most(all, SmCapacity::warps),
        most(all, SmCapacity::registers),
        commonUnit(all, SmCapacity::registerFiles),
        most(all, SmCapacity::sharedBytes),
        all.stream().mapToInt(SmCapacity::reservedSharedBytes).min().orElseThrow(),
        commonUnit(all, SmCapacity::sharedUnitBytes),
        most(all, SmCapacity::barriers));
  }

  /** The resident blocks, unless the launch asks for a smaller carve-out. */
  public int mostBlocks(Launch launch) {
    int blockWarps = launch.warpsPerBlock();
    return Math.min(
        Math.min(bySlots(launch), byShared(sharedBytes, sharedBytesPerBlock(launch))),
        Math.min(byWarps(blockWarps), byRegisters(launch.resources().registers(), blockWarps)));
  }

  /** A block needs a slot, and its barriers. */
  int bySlots(Launch launch) {
    return Math.min(blocks, barriers / Math.max(1, launch.resources().barriers()));
  }

  long sharedBytesPerBlock(Launch launch) {
    return roundUp(usedSharedBytes(launch) + reservedSharedBytes, sharedUnitBytes);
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

  private static long roundUp(long value, int unit) {
    return (value + unit - 1) / unit * unit;
  }

  /** A unit of allocation. Where the GPUs' differ, 1 wastes no more than any. */
  private static int commonUnit(List<SmCapacity> all, ToIntFunction<SmCapacity> unit) {
    return all.stream().mapToInt(unit).reduce((a, b) -> a == b ? a : 1).orElseThrow();
  }

  private static int most(List<SmCapacity> all, ToIntFunction<SmCapacity> resource) {
    return all.stream().mapToInt(resource).max().orElseThrow();
  }
}
