package dev.warpsweep.model.estimate;

import dev.warpsweep.isa.sass.Pipe;
import dev.warpsweep.model.program.StepProgram;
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
public final class SampleScaling {
  private final Launch launch;
  private final List<Launch.Run> runs;
  private final long[] instructions;
  private final long[] flops;
  private final double[] costTicks;

  private final long[] pipeTicks = new long[Pipe.COUNT];

  private int run;
  private double share;
  private int sharers = 1;

  public SampleScaling(Launch launch) {
    this.launch = launch;
    runs = launch.sample();
    instructions = new long[parts()];
    flops = new long[parts()];
    costTicks = new double[parts()];
  }

  public int parts() {
    return runs.size() + 1;
  }

  /** Why the sample says too little about a GPU that holds this many blocks at once, if it does. */
  public Optional<String> shortfall(long residentBlocks) {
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
  public Optional<String> coldCache(long bytesToWarm) {
    return runs.stream()
        .filter(each -> each.warmUpBytes() < bytesToWarm)
        .findFirst()
        .map(
            each ->
                "the trace is a sample that warms up %d MiB of L2, and this GPU has %d; capture it again for this GPU, or with --exact"
                    .formatted(each.warmUpBytes() >> 20, bytesToWarm >> 20));
  }

  public double weight(int part) {
    if (part == runs.size()) {
      return runs.isEmpty() ? 1 : 0;
    }
    return (double) runs.get(part).representedBlocks() / runs.get(part).countedBlocks();
  }

  public double fraction() {
    return (double) blocksHeld() / launch.grid().count();
  }

  /** The part that a block belongs to. Blocks must be asked for in order. */
  public int partOf(long block) {
    while (run + 1 < runs.size() && block >= runs.get(run + 1).firstBlock()) {
      run++;
    }
    boolean counted =
        !runs.isEmpty() && block >= runs.get(run).firstBlock() + runs.get(run).warmUpBlocks();
    return counted ? run : runs.size();
  }

  /** What a block that had been resident from the start would have cost by now. */
  public double shareTicks() {
    return share;
  }

  public void add(int part, StepProgram.Work work, int warps) {
    instructions[part] += warps * work.instructions();
    flops[part] += warps * work.flops();
    for (int pipe = 0; pipe < Pipe.COUNT; pipe++) {
      pipeTicks[pipe] += warps * work.pipeTicks()[pipe];
    }
  }

  /** Charges a part for a block that has ended, given {@link #shareTicks} at its start. */
  public void ended(int part, double shareAtStart) {
    costTicks[part] += share - shareAtStart;
  }

  /** In the last wave, blocks are costed as if the chip were still as full as it was. */
  public void pass(long ticks, int resident, boolean moreToCome) {
    sharers = moreToCome ? Math.max(1, resident) : Math.max(sharers, resident);
    share += (double) ticks / sharers;
  }

  public long instructions() {
    return scaled(instructions);
  }

  public long flops() {
    return scaled(flops);
  }

  /** The time that the blocks left out would add, given that the SM with the most finishes last. */
  public double missingTicks(int sms) {
    if (runs.isEmpty()) {
      return 0;
    }
    double whole =
        IntStream.range(0, parts()).mapToDouble(part -> weight(part) * costTicks[part]).sum();
    double held = Arrays.stream(costTicks).sum();
    return whole * unevenness(launch.grid().count(), sms) - held * unevenness(blocksHeld(), sms);
  }

  /** How long all blocks replayed, counted or not, hold a pipe. */
  public long pipeTicks(Pipe pipe) {
    return pipeTicks[pipe.ordinal()];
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
