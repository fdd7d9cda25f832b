package dev.warpsweep.advice;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import dev.warpsweep.model.Counter;
import dev.warpsweep.results.Figure;
import dev.warpsweep.results.LineCost;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.Words;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.SourceLine;
import dev.warpsweep.trace.Space;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Values that live on the stack: spilled registers, and arrays indexed at run time. */
final class LocalMemoryUse implements Advisor {
  private static final int MAX_REGISTERS = 255;

  @Override
  public String name() {
    return "local_memory";
  }

  /** One sign for all the spills, and one for all the arrays, each at its busiest line. */
  @Override
  public List<Sign> signs(ResultRow row, Architecture gpu) {
    double allWork = Stream.of(row.lines()).mapToLong(LineCost::work).sum();
    List<Sign> signs = new ArrayList<>();
    for (boolean spills : List.of(true, false)) {
      List<LineCost> lines = lines(row, spills);
      double weight = lines.stream().mapToLong(LineCost::work).sum() / allWork;
      if (weight >= 0.05) {
        signs.add(
            new Sign(Collections.max(lines, Comparator.comparingLong(LineCost::work)), weight));
      }
    }
    return signs;
  }

  @Override
  public Optional<Diagnosis> diagnose(Case suspect) {
    ResultRow row = suspect.row();
    boolean spills = suspect.line().origin() == Site.Origin.SPILL;
    List<LineCost> lines = lines(row, spills);
    int stackBytes = (int) row.get(Figure.LOCAL_BYTES);
    double threads = LanePattern.LANES * Math.ceil(row.blockThreads() / (double) LanePattern.LANES);
    int fitting = (int) (suspect.gpu().whole(Key.SM_REGISTERS) / threads) & -8;
    int registers =
        (int)
            Math.min(
                Math.min(MAX_REGISTERS, fitting), row.get(Figure.REGISTERS) + stackBytes / 4.0);
    String evidence =
        (spills
                ? "At "
                    + Words.count(row.get(Figure.REGISTERS))
                    + " registers a thread, spills make "
                : "Values on the stack make ")
            + Words.count(
                (double)
                    lines.stream()
                        .mapToLong(
                            line ->
                                line.get(Counter.LOCAL_LOAD_REQUESTS)
                                    + line.get(Counter.LOCAL_STORE_REQUESTS))
                        .sum())
            + " local requests, "
            + Words.percent(100 * suspect.sign().weight())
            + " of the kernel's work in L1. The stack takes "
            + stackBytes
            + " bytes a thread.";
    WhatIf whatIf =
        suspect.editing(
            "if those values stayed in registers, " + registers + " a thread",
            trace ->
                trace
                    .without(site -> lines.stream().anyMatch(line -> line.covers(site)))
                    .taking(registers, trace.sharedBytes()));
    String spillFix =
        "Allow more registers (max_registers, __launch_bounds__), or keep fewer values live at once.";
    String arrayFix =
        "Unroll its loops so that every index is a constant, or move it to shared memory.";
    SourceLine source = suspect.line().source();
    if (suspect.imported()) {
      // An import does not say which of the two its local accesses are.
      String either = "If they are spills: " + spillFix + " If an array: " + arrayFix;
      return Optional.of(new Diagnosis("Local memory traffic", source, evidence, either, whatIf));
    }
    return Optional.of(
        spills
            ? new Diagnosis("Register spills", source, evidence, spillFix, whatIf)
            : new Diagnosis("An array indexed at run time", source, evidence, arrayFix, whatIf));
  }

  private static List<LineCost> lines(ResultRow row, boolean spills) {
    return Stream.of(row.lines())
        .filter(
            line -> line.space() == Space.LOCAL && (line.origin() == Site.Origin.SPILL) == spills)
        .toList();
  }
}
