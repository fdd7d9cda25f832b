package dev.warpsweep.capture;

import dev.warpsweep.trace.Dim3;
import dev.warpsweep.trace.Launch;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

/**
 * Which blocks of a launch to capture. The head and the tail of the grid stand for themselves, as
 * they hold the cold start and the last wave. The rest is cut into equal strata, each of which is
 * represented by the blocks at its middle, so that a steady trend along the grid cancels out.
 *
 * <p>With no strata, the head doubles as the warm-up of one run, and single blocks further on check
 * that all do the same work. That is the shortest sample, for grids that are even.
 */
record SamplePlan(
    long gridBlocks, long warmUpBlocks, long warmUpBytes, long countedBlocks, long strata) {
  /** A row or a plane of the grid is kept whole only if the grid has this many. */
  private static final int MIN_PERIODS = 32;

  private static final int SCOUTS = 32;
  private static final int MAX_LENGTHENING = 4;

  /** Work often varies along x or y, so the counted blocks are whole rows or planes. */
  static SamplePlan of(Dim3 grid, long waveBlocks, long warmUpBlocks, long warmUpBytes) {
    long period =
        LongStream.of((long) grid.x() * grid.y(), grid.x())
            .filter(blocks -> blocks * MIN_PERIODS <= grid.count())
            .findFirst()
            .orElse(1);
    long counted = (Math.max(waveBlocks, warmUpBlocks / 2) + period - 1) / period * period;
    return new SamplePlan(grid.count(), warmUpBlocks, warmUpBytes, counted, 1);
  }

  /** The most strata that keep to this many blocks. */
  SamplePlan within(long blocks) {
    long fit = (Math.min(blocks, gridBlocks / 2) - runBlocks()) / runBlocks();
    return withStrata(Math.max(0, fit));
  }

  /**
   * The same with runs up to four times as long, if those keep to this many blocks. The shortest
   * run can fall on one phase of a pattern that repeats every few rows.
   */
  SamplePlan lengthenedWithin(long blocks) {
    long room = Math.min(blocks, gridBlocks / 2) / blocks();
    long factor =
        strata == 0 ? 1 : Long.highestOneBit(Math.max(1, Math.min(MAX_LENGTHENING, room)));
    return new SamplePlan(
        gridBlocks, factor * warmUpBlocks, warmUpBytes, factor * countedBlocks, strata);
  }

  SamplePlan withStrata(long count) {
    return new SamplePlan(gridBlocks, warmUpBlocks, warmUpBytes, countedBlocks, count);
  }

  long blocks() {
    return strata == 0 ? runBlocks() + SCOUTS + countedBlocks : (strata + 1) * runBlocks();
  }

  /** None if a sample would be more than half the grid, which is then better taken whole. */
  List<Launch.Run> runs() {
    if (blocks() > gridBlocks / 2) {
      return List.of();
    }
    long middle = gridBlocks - runBlocks();
    List<Launch.Run> runs = new ArrayList<>();
    runs.add(new Launch.Run(0, 0, warmUpBlocks, warmUpBlocks));
    if (strata == 0) {
      runs.add(new Launch.Run(warmUpBlocks, 0, countedBlocks, middle - SCOUTS, warmUpBytes));
      SplittableRandom jitter = new SplittableRandom(0);
      long spacing = (middle - countedBlocks) / SCOUTS;
      for (int scout = 0; scout < SCOUTS; scout++) {
        runs.add(new Launch.Run(runBlocks() + scout * spacing + jitter.nextLong(spacing), 0, 1, 1));
      }
    }
    for (long stratum = 0; stratum < strata; stratum++) {
      long first = warmUpBlocks + middle * stratum / strata;
      long end = warmUpBlocks + middle * (stratum + 1) / strata;
      long start = Math.max(first, (first + end - countedBlocks) / 2 - warmUpBlocks);
      runs.add(new Launch.Run(start, warmUpBlocks, countedBlocks, end - first, warmUpBytes));
    }
    runs.add(new Launch.Run(gridBlocks - countedBlocks, 0, countedBlocks, countedBlocks));
    return runs;
  }

  private long runBlocks() {
    return warmUpBlocks + countedBlocks;
  }
}
