package dev.warpsweep.advice;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.trace.Space;
import dev.warpsweep.trace.edit.EditedTrace;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Constant reads whose lanes differ, which the constant cache serves one address at a time. */
final class DivergentConstants implements Advisor {
  @Override
  public String name() {
    return "divergent_constants";
  }

  @Override
  public List<Sign> signs(ResultRow row, Architecture gpu) {
    return Advisor.wastefulLines(row, Space.CONSTANT, 1.9);
  }

  @Override
  public Optional<Diagnosis> diagnose(Case suspect) {
    EditedTrace.Edit broadcast =
        (site, mask, lanes) -> {
          Arrays.fill(lanes, lanes[Integer.numberOfTrailingZeros(mask)]);
          return mask;
        };
    return Optional.of(
        new Diagnosis(
            "Constant reads that do not broadcast",
            suspect.line().source(),
            suspect.perRequest("addresses") + ". The constant cache serves them one after another.",
            "Read a table that lanes index differently from shared or global memory.",
            suspect.editing(
                "if each request took one turn",
                trace -> trace.requests(suspect.line()::covers, () -> broadcast))));
  }
}
