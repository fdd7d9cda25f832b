package dev.warpsweep.model.estimate;

import dev.warpsweep.isa.sass.Pipe;
import dev.warpsweep.model.chip.Chip;
import dev.warpsweep.model.common.LaunchSetup;
import dev.warpsweep.model.common.Tally;
import dev.warpsweep.model.sm.BlockCosts;
import dev.warpsweep.trace.Launch;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * Scales a replay of all that a trace holds up to the whole grid. Each run of a sample is a part
 * with a weight, and all warm-ups are one more, of weight 0. A whole trace is one part of weight 1.
 */
public final class SampleScaling {
  /** The doubt that any sample leaves, however well its runs agree. */
  static final double LEAST_ERROR_PCT = 2;

  private final Launch launch;
  private final List<Launch.Run> runs;
  private final long[] firstBlocks;

  public SampleScaling(Launch launch) {
    this.launch = launch;
    runs = launch.sample();
    firstBlocks = runs.stream().mapToLong(Launch.Run::firstBlock).toArray();
  }

  /** The runs of a launch's sample, or one that is all its blocks. */
  static List<Launch.Run> runsOf(Launch launch) {
    long blocks = launch.grid().count();
    return launch.sample().isEmpty()
        ? List.of(new Launch.Run(0, 0, blocks, blocks))
        : launch.sample();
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

  public double fraction() {
    return (double) blocksHeld() / (double) launch.grid().count();
  }

  /** The share of the launch that has its own addresses in the trace. */
  public double capturedFraction() {
    return fraction() * (1 - (runs.isEmpty() ? 0 : runs.get(0).standInShare()));
  }

  /** For a replay of all the blocks held. */
  public BlockCosts newCosts() {
    return new BlockCosts(parts(), this::partOf);
  }

  /** What such a replay, which took {@code ticks}, says of the whole launch. */
  public Estimate scale(LaunchSetup setup, Chip chip, BlockCosts costs, long ticks) {
    double[][] rows = Tally.sum(chip.tallies(), setup.rowsPerPart(), this::weight);
    double[][] replayed =
        runs.isEmpty() ? rows : Tally.sum(chip.tallies(), setup.rowsPerPart(), part -> 1);
    for (int row = 0; row < rows.length; row++) {
      if (!Tally.isEmpty(rows[row])) {
        rows[row][Tally.REPLAYED] = replayed[row][Tally.INSTRUCTIONS];
      }
    }
    double allTicks = (double) ticks + missingTicks(costs, setup.gpu().sms());
    List<double[]> scaled =
        IntStream.range(0, runs.size())
            .filter(part -> weight(part) > 1)
            .mapToObj(
                part ->
                    new double[] {
                      (weight(part) - 1) * costs.ticks(part),
                      costs.ticks(part) / (double) costs.instructions(part)
                    })
            .toList();
    double instructions = weighed(part -> (double) costs.instructions(part));
    double allPerHeld =
        instructions
            / (double)
                Math.max(1, IntStream.range(0, parts()).mapToLong(costs::instructions).sum());
    return new Estimate(
        allTicks,
        runs.isEmpty() ? 0 : LEAST_ERROR_PCT + 200 * scatter(scaled) / allTicks,
        rows,
        instructions,
        weighed(part -> (double) costs.flops(part)),
        Arrays.stream(Pipe.values())
            .mapToDouble(pipe -> allPerHeld * (double) costs.pipeTicks(pipe))
            .toArray(),
        chip,
        replayed,
        blocksHeld(),
        1);
  }

  /** The place of the last of some rising numbers that is not above another. */
  static int lastAtOrBefore(long[] rising, long number) {
    int found = Arrays.binarySearch(rising, number);
    return found >= 0 ? found : -found - 2;
  }

  /**
   * The standard error of a sum of times, from how each part's rate differs from the next one's.
   * Each entry is the time that a part adds, and its time for a unit of work.
   */
  static double scatter(List<double[]> parts) {
    double variance = 0;
    for (int at = 1; at < parts.size(); at++) {
      double[] one = parts.get(at - 1);
      double[] other = parts.get(at);
      double gap = 2 * (one[1] - other[1]) / (one[1] + other[1]);
      double ticks = Math.max(0, Math.min(one[0], other[0]));
      variance += gap * gap * ticks * ticks / 2 * parts.size() / (parts.size() - 1);
    }
    return Math.sqrt(variance);
  }

  private double weight(int part) {
    if (part == runs.size()) {
      return runs.isEmpty() ? 1 : 0;
    }
    return (double) runs.get(part).representedBlocks() / (double) runs.get(part).countedBlocks();
  }

  private double weighed(IntToDoubleFunction ofPart) {
    return IntStream.range(0, parts())
        .mapToDouble(part -> weight(part) * ofPart.applyAsDouble(part))
        .sum();
  }

  private int partOf(long block) {
    int run = lastAtOrBefore(firstBlocks, block);
    return run >= 0 && block >= firstBlocks[run] + runs.get(run).warmUpBlocks() ? run : runs.size();
  }

  /** The time that the blocks left out would add, given that the SM with the most finishes last. */
  private double missingTicks(BlockCosts costs, int sms) {
    double held = IntStream.range(0, parts()).mapToDouble(costs::ticks).sum();
    return runs.isEmpty()
        ? 0
        : weighed(costs::ticks) * unevenness(launch.grid().count(), sms)
            - held * unevenness(blocksHeld(), sms);
  }

  private static double unevenness(long blocks, int sms) {
    return Math.ceil((double) blocks / sms) * sms / (double) blocks;
  }

  private long blocksHeld() {
    return runsOf(launch).stream()
        .mapToLong(each -> each.warmUpBlocks() + each.countedBlocks())
        .sum();
  }
}
