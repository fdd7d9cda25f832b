package dev.warpsweep.advice;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.model.Occupancies;
import dev.warpsweep.results.Figure;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.Words;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.Resources;
import dev.warpsweep.trace.Space;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Too few warps on an SM to hide their waits, for want of registers or shared memory. */
final class LowOccupancy implements Advisor {
  private static final double LOW_SHARE = 0.5;

  @Override
  public String name() {
    return "low_occupancy";
  }

  @Override
  public boolean needsSaving() {
    return true;
  }

  @Override
  public List<Sign> signs(ResultRow row, Architecture gpu) {
    double blocks = row.get(Figure.BLOCKS_PER_SM);
    double busiestPct =
        Stream.of(Figure.SM_BUSY_PCT, Figure.L1_BUSY_PCT, Figure.L2_BUSY_PCT, Figure.DRAM_BUSY_PCT)
            .mapToDouble(row::get)
            .max()
            .orElse(0);
    boolean heldDown =
        blocks <= LOW_SHARE * unhindered(row) && row.gridBlocks() > blocks * gpu.sms();
    return heldDown && busiestPct < 80
        ? List.of(new Sign(null, (1 - busiestPct / 100) / 2))
        : List.of();
  }

  @Override
  public Optional<Diagnosis> diagnose(Case suspect) {
    ResultRow row = suspect.row();
    int blocks = (int) row.get(Figure.BLOCKS_PER_SM);
    boolean byRegisters = row.get(Figure.LIMIT_REGISTERS) == blocks;
    int sharedBytes =
        (int) (row.get(Figure.STATIC_SHARED_BYTES) + row.get(Figure.DYNAMIC_SHARED_BYTES));
    // The most that a block may take of each for twice as many to fit.
    int registers = (int) row.get(Figure.REGISTERS);
    int shared = sharedBytes;
    while (registers > 16 && fit(suspect, registers, 0) < 2 * blocks) {
      registers--;
    }
    while (shared > 0 && fit(suspect, 16, shared) < 2 * blocks) {
      shared = (shared - 1) & -1024;
    }
    int mostRegisters = registers;
    int mostShared = shared;
    List<String> aims = new ArrayList<>();
    if (registers < row.get(Figure.REGISTERS)) {
      aims.add(registers + " registers a thread");
    }
    if (shared < sharedBytes) {
      aims.add(Words.bytes(shared) + " of shared memory a block");
    }
    if (aims.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new Diagnosis(
            "Occupancy held down by " + (byRegisters ? "registers" : "shared memory"),
            suspect.firstLine(byRegisters ? Space.GLOBAL : Space.SHARED),
            "With "
                + (byRegisters
                    ? Words.count(row.get(Figure.REGISTERS)) + " registers a thread"
                    : Words.bytes(sharedBytes) + " of shared memory a block")
                + ", an SM holds "
                + blocks
                + " of the "
                + Words.count(unhindered(row))
                + " blocks that it has warps for. Achieved occupancy is "
                + Words.percent(row.get(Figure.ACHIEVED_OCCUPANCY_PCT))
                + ".",
            "Get down to "
                + String.join(" and ", aims)
                + (byRegisters
                    ? " by keeping fewer values live. A mere cap may spill, and cost more."
                    : "."),
            suspect.editing(
                "with twice the blocks on each SM and the same code",
                trace -> trace.taking(mostRegisters, mostShared))));
  }

  private static double unhindered(ResultRow row) {
    return Math.min(row.get(Figure.LIMIT_WARPS), row.get(Figure.LIMIT_BLOCKS));
  }

  private static int fit(Case suspect, int registers, int sharedBytes) {
    Dim3 block = new Dim3(suspect.row().blockThreads(), 1, 1);
    Launch launch =
        new Launch(
            "",
            block,
            block,
            sharedBytes,
            Launch.DRIVER_CHOOSES,
            new Resources(registers, 0, 0, 0),
            List.of(),
            List.of());
    return Occupancies.of(launch, suspect.gpu()).blocksPerSm();
  }
}
