package dev.warpsweep.advice;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.model.Counter;
import dev.warpsweep.results.LineCost;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.Traffic;
import dev.warpsweep.trace.Space;
import dev.warpsweep.trace.edit.EditedTrace;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Shared accesses whose lanes meet in a bank, and the padding that parts them. */
final class BankConflicts implements Advisor {
  @Override
  public String name() {
    return "bank_conflicts";
  }

  @Override
  public List<Sign> signs(ResultRow row, Architecture gpu) {
    // Lanes that lead to other blocks go by sectors, and no padding changes their time.
    return Advisor.wastefulLines(row, Space.SHARED, 1.2).stream()
        .filter(sign -> Traffic.CLUSTER_SECTORS.of(Objects.requireNonNull(sign.line())) == 0)
        .toList();
  }

  @Override
  public Optional<Diagnosis> diagnose(Case suspect) {
    LineCost line = suspect.line();
    String evidence = suspect.perRequest("wavefronts") + ".";
    List<Case.Request> block = suspect.typicalBlock();
    boolean searched = block.stream().anyMatch(request -> line.covers(request.site()));
    Optional<Padding> found =
        suspect
            .trace()
            .flatMap(
                trace ->
                    Padding.best(
                        block, line, trace.manifest().launches().get(suspect.row().launch())));
    if (found.isEmpty()) {
      String fix =
          line.get(Counter.SHARED_ATOMIC_REQUESTS) > 0
              ? "Combine the lanes' values before the atomic, or give groups of lanes their own copies."
              : (searched ? "No padding was found that removes them. " : "")
                  + "Index the array so that neighbouring lanes take neighbouring words.";
      WhatIf ideal =
          suspect.editing(
              "if no lanes met in a bank",
              trace -> trace.requests(line::covers, () -> EditedTrace::sideBySide));
      return Optional.of(
          new Diagnosis("Shared-memory bank conflicts", line.source(), evidence, fix, ideal));
    }
    Padding padding = found.get();
    int elements = padding.padBytes() / padding.elementBytes();
    String fix =
        "Add a padding of "
            + elements
            + (elements == 1 ? " element (" : " elements (")
            + padding.padBytes()
            + (padding.ownRows() ? " bytes) to each row of " : " bytes) after every ")
            + padding.rowBytes() / padding.elementBytes()
            + " in "
            + padding.array().name()
            + ".";
    WhatIf padded =
        suspect.editing(
            "with that padding",
            trace ->
                trace
                    .requests(site -> site.space() == Space.SHARED, () -> padding::apply)
                    .taking(
                        trace.registers(),
                        trace.sharedBytes() + padding.addedBytes(trace.sharedBytes())));
    return Optional.of(
        new Diagnosis("Shared-memory bank conflicts", line.source(), evidence, fix, padded));
  }
}
