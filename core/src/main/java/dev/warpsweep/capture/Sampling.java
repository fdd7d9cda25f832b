package dev.warpsweep.capture;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Launch;
import java.io.Serializable;
import java.util.List;

/**
 * When a launch is sampled, and the hardware that its sample must be long enough for.
 *
 * @param budgetRequests a launch that makes no more warp requests than this is captured whole
 * @param sms the most of any GPU that will replay the trace, as is {@code threadsPerSm}
 * @param l2Bytes the distinct sizes of their L2s
 */
public record Sampling(long budgetRequests, int sms, int threadsPerSm, List<Long> l2Bytes)
    implements Serializable {
  public static final long BUDGET_REQUESTS = 100_000_000;
  public static final Sampling EXACT = new Sampling(Long.MAX_VALUE, 1, 1, List.of());

  // No GPU has more of these on an SM.
  private static final int BLOCKS_PER_SM = 32;
  private static final int REGISTERS_PER_SM = 64 << 10;
  private static final int SHARED_BYTES_PER_SM = 228 << 10;

  /** The default budget, for a trace that will be replayed on these GPUs. */
  public static Sampling of(List<Architecture> gpus) {
    return of(gpus, BUDGET_REQUESTS);
  }

  public static Sampling of(List<Architecture> gpus, long budgetRequests) {
    return new Sampling(
        budgetRequests,
        gpus.stream().mapToInt(Architecture::sms).max().orElseThrow(),
        gpus.stream().mapToInt(Architecture::threadsPerSm).max().orElseThrow(),
        gpus.stream().map(Architecture::l2Bytes).distinct().sorted().toList());
  }

  long bytesToWarm(List<Buffer> buffers) {
    return l2Bytes.stream()
        .mapToLong(size -> Launch.Run.bytesToWarm(size, buffers))
        .max()
        .orElse(0);
  }

  /** A bound on the blocks that can run at once. */
  long waveBlocks(Launch launch) {
    int threads = launch.warpsPerBlock() * LanePattern.LANES;
    int registers = (Math.max(1, launch.resources().registers()) + 7) / 8 * 8;
    int sharedBytes = launch.resources().staticSharedBytes() + launch.dynamicSharedBytes();
    int blocks =
        Math.min(
            Math.min(BLOCKS_PER_SM, SHARED_BYTES_PER_SM / Math.max(1, sharedBytes)),
            Math.min(threadsPerSm, REGISTERS_PER_SM / registers) / threads);
    return (long) sms * Math.max(1, blocks);
  }
}
