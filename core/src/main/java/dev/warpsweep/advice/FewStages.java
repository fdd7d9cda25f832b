package dev.warpsweep.advice;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import dev.warpsweep.model.Bottleneck;
import dev.warpsweep.model.Counter;
import dev.warpsweep.results.Figure;
import dev.warpsweep.results.LineCost;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.Words;
import dev.warpsweep.trace.Access;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A pipeline of asynchronous copies with too few of them in flight to hide their latency. */
final class FewStages implements Advisor {
  /** The share of their time for which warps must wait for copies. */
  private static final double LEAST_WAIT_SHARE = 0.15;

  private static final List<Key> LATENCIES =
      List.of(
          Key.L2_LATENCY_CYCLES, Key.L2_FAR_CYCLES, Key.DRAM_LATENCY_NS, Key.TMA_LATENCY_CYCLES);

  @Override
  public String name() {
    return "few_stages";
  }

  @Override
  public boolean needsSaving() {
    return true;
  }

  @Override
  public List<Sign> signs(ResultRow row, Architecture gpu) {
    double share = waitShare(row, gpu);
    if (share < LEAST_WAIT_SHARE || !row.bottleneck().equals(Bottleneck.LATENCY.label())) {
      return List.of();
    }
    return Stream.of(row.lines())
        .max(Comparator.comparingLong(FewStages::waitCycles))
        .map(line -> new Sign(line, share / 2))
        .stream()
        .toList();
  }

  @Override
  public Optional<Diagnosis> diagnose(Case suspect) {
    ResultRow row = suspect.row();
    Architecture gpu = suspect.gpu();
    double used = row.get(Figure.STATIC_SHARED_BYTES) + row.get(Figure.DYNAMIC_SHARED_BYTES);
    double most =
        Arrays.stream(gpu.carveoutsBytes()).max().orElseThrow()
            - gpu.whole(Key.SHARED_RESERVED_BYTES);
    Architecture nearer = Case.scaled(gpu, 0.5, LATENCIES);
    return Optional.of(
        new Diagnosis(
            "Too few stages to hide the latency of copies",
            suspect.line().source(),
            "Warps wait for asynchronous copies "
                + Words.percent(100 * waitShare(row, gpu))
                + " of their time, while L2 is "
                + Words.percent(row.get(Figure.L2_BUSY_PCT))
                + " busy and DRAM "
                + Words.percent(row.get(Figure.DRAM_BUSY_PCT))
                + ".",
            "Give the pipeline more stages (num_stages in Triton). A block takes "
                + Words.bytes(used)
                + " of shared memory, and can have "
                + Words.bytes(most)
                + (1.5 * used > most ? ", so each stage must be smaller." : "."),
            suspect.on(
                "with half the latency, which twice the copies in flight would hide as well",
                nearer)));
  }

  private static double waitShare(ResultRow row, Architecture gpu) {
    double warps =
        row.get(Figure.ACHIEVED_OCCUPANCY_PCT)
            / 100
            * gpu.whole(Key.SM_MAX_WARPS)
            * Math.min(gpu.sms(), row.gridBlocks());
    double waits = (double) Stream.of(row.lines()).mapToLong(FewStages::waitCycles).sum();
    return Math.min(1, waits / Math.max(1, warps * row.get(Figure.CYCLES)));
  }

  private static long waitCycles(LineCost line) {
    return line.get(
        line.access() == Access.ASYNC_LOAD ? Counter.STALL_CYCLES : Counter.COPY_WAIT_CYCLES);
  }
}
