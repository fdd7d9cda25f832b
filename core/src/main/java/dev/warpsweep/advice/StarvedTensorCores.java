package dev.warpsweep.advice;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import dev.warpsweep.model.Bottleneck;
import dev.warpsweep.model.Counter;
import dev.warpsweep.results.Figure;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.Traffic;
import dev.warpsweep.results.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A tile so small that {@code wgmma} waits for its operands, from L2 or from shared memory. */
final class StarvedTensorCores implements Advisor {
  private static final double STARVED_BELOW_PCT = 75;

  private static final List<String> SUPPLY =
      Stream.of(Bottleneck.L2, Bottleneck.TMA, Bottleneck.CROSSBAR).map(Bottleneck::label).toList();

  @Override
  public String name() {
    return "starved_tensor_cores";
  }

  @Override
  public boolean needsSaving() {
    return true;
  }

  @Override
  public List<Sign> signs(ResultRow row, Architecture gpu) {
    double busyPct = row.get(Figure.TENSOR_BUSY_PCT);
    if (row.get(Counter.GMMA_INSTRUCTIONS) == 0
        || busyPct >= STARVED_BELOW_PCT
        || !(isSharedBound(row) || SUPPLY.contains(row.bottleneck()))) {
      return List.of();
    }
    return Stream.of(row.lines())
        .max(Comparator.comparingLong(line -> line.get(Counter.GMMA_SHARED_WAVEFRONTS)))
        .map(line -> new Sign(line, (1 - busyPct / 100) / 2))
        .stream()
        .toList();
  }

  @Override
  public Optional<Diagnosis> diagnose(Case suspect) {
    ResultRow row = suspect.row();
    Architecture gpu = suspect.gpu();
    String title = "Tile too small to keep the tensor cores busy";
    String busy =
        "The tensor cores are " + Words.percent(row.get(Figure.TENSOR_BUSY_PCT)) + " busy";
    if (isSharedBound(row)) {
      return Optional.of(
          new Diagnosis(
              title,
              suspect.line().source(),
              busy
                  + " and shared memory "
                  + Words.percent(row.get(Figure.L1_BUSY_PCT))
                  + ". Each wgmma reads all of A again, however few columns it has.",
              "Make the tile wider along N, or keep A in registers.",
              suspect.on(
                  "if it read half as much shared memory",
                  Case.scaled(gpu, 0.5, List.of(Key.L1_WAVEFRONT_CYCLES)))));
    }
    double bytes =
        (double) Traffic.SECTOR_BYTES * (double) Math.max(1, row.get(Counter.L1_FILL_SECTORS));
    return Optional.of(
        new Diagnosis(
            title,
            suspect.line().source(),
            busy
                + " and L2 "
                + Words.percent(row.get(Figure.L2_BUSY_PCT))
                + ". SMs do "
                + Words.number(row.get(Figure.FLOPS) / bytes)
                + " operations for each byte that they load.",
            "Make the tile larger along M and N, or share its loads within a cluster by multicast.",
            suspect.on(
                "if it loaded half as much from L2",
                Case.scaled(
                    gpu, 2, List.of(Key.L2_CLOCK_MHZ, Key.TMA_BYTES, Key.CROSSBAR_RETURN_BYTES)))));
  }

  private static boolean isSharedBound(ResultRow row) {
    return row.bottleneck().equals(Bottleneck.SHARED.label())
        && 2 * row.get(Counter.GMMA_SHARED_WAVEFRONTS) > row.get(Counter.SHARED_WAVEFRONTS);
  }
}
