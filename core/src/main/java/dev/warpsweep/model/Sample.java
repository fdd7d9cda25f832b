package dev.warpsweep.model;

import dev.warpsweep.trace.Launch;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Scales what a trace holds up to the whole grid. Each run of a sample is a part with a weight, and
 * all warm-ups are one more, of weight 0; a full trace is a single part of weight 1.
 *
 * <p>Time is shared out among the blocks that are resident as it passes, which gives each block a
 * cost that does not depend on where the waves happen to fall.
 */
final class Sample {
  private final Launch launch;
  private final List<Launch.Run> runs;
  private final long[] instructions;
  private final long[] flops;
  private final double[] costTicks;

  /** For all blocks replayed, counted or not. */
  final long[] pipeTicks = new long[Pipe.COUNT];

  private int run;
  private double share;
  private int sharers = 1;

  Sample(Launch launch) {
    this.launch = launch;
    runs = launch.sample();
    instructions = new long[parts()];
    flops = new long[parts()];
    costTicks = new double[parts()];
  }

  int parts() {
    return runs.size() + 1;
  }

  /** Why the sample says too little about a GPU that holds this many blocks at once, if it does. */
  Optional<String> shortfall(long residentBlocks) {
    return runs.stream()
        .filter(each -> each.representedBlocks() > each.warmUpBlocks() + each.countedBlocks())
        .filter(each -> each.warmUpBlocks() + each.countedBlocks() < residentBlocks)
        .findFirst()
        .map(
            each ->
                "the trace is a sample with runs of %d blocks, and this GPU runs %d at once; capture it again for this GPU, or with --exact"
                    .formatted(each.warmUpBlocks() + each.countedBlocks(), residentBlocks));
  }

  /** Likewise for an L2 that the warm-ups would have to fill. */
  Optional<String> coldCache(long bytesToWarm) {
    return runs.stream()
        .filter(each -> each.warmUpBytes() < bytesToWarm)
        .findFirst()
        .map(
            each ->
                "the trace is a sample that warms up %d MiB of L2, and this GPU has %d; capture it again for this GPU, or with --exact"
                    .formatted(each.warmUpBytes() >> 20, bytesToWarm >> 20));
  }

  double weight(int part) {
    if (part == runs.size()) {
      return runs.isEmpty() ? 1 : 0;
    }
    return (double) runs.get(part).representedBlocks() / runs.get(part).countedBlocks();
  }

  double fraction() {
    return (double) blocksHeld() / launch.grid().count();
  }

  void started(Block block) {
    while (run + 1 < runs.size() && block.number >= runs.get(run + 1).firstBlock()) {
      run++;
    }
    boolean counted =
        !runs.isEmpty()
            && block.number >= runs.get(run).firstBlock() + runs.get(run).warmUpBlocks();
    block.part = counted ? run : runs.size();
    block.shareAtStart = share;
  }

  void add(int part, Schedule.Work work, int warps) {
    instructions[part] += warps * work.instructions();
    flops[part] += warps * work.flops();
    for (int pipe = 0; pipe < Pipe.COUNT; pipe++) {
      pipeTicks[pipe] += warps * work.pipeTicks()[pipe];
    }
  }

  void ended(Block block) {
    costTicks[block.part] += share - block.shareAtStart;
  }

  /** In the last wave, blocks are costed as if the chip were still as full as it was. */
  void pass(long ticks, int resident, boolean moreToCome) {
    sharers = moreToCome ? Math.max(1, resident) : Math.max(sharers, resident);
    share += (double) ticks / sharers;
  }

  long instructions() {
    return scaled(instructions);
  }

  long flops() {
    return scaled(flops);
  }

  /** The time that the blocks left out would add, given that the SM with the most finishes last. */
  double missingTicks(int sms) {
    if (runs.isEmpty()) {
      return 0;
    }
    double whole =
        IntStream.range(0, parts()).mapToDouble(part -> weight(part) * costTicks[part]).sum();
    double held = Arrays.stream(costTicks).sum();
    return whole * unevenness(launch.grid().count(), sms) - held * unevenness(blocksHeld(), sms);
  }

  private static double unevenness(long blocks, int sms) {
    return Math.ceil((double) blocks / sms) * sms / (double) blocks;
  }

  private long blocksHeld() {
    return runs.isEmpty()
        ? launch.grid().count()
        : runs.stream().mapToLong(each -> each.warmUpBlocks() + each.countedBlocks()).sum();
  }

  private long scaled(long[] byPart) {
    return IntStream.range(0, parts())
        .mapToLong(part -> Math.round(weight(part) * byPart[part]))
        .sum();
  }
}
