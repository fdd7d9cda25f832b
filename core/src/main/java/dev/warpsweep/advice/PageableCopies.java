package dev.warpsweep.advice;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.model.host.HostMemory;
import dev.warpsweep.results.Figure;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.Words;
import dev.warpsweep.trace.Copy;
import dev.warpsweep.trace.SourceLine;
import java.util.List;
import java.util.Optional;

/** Copies from ordinary host memory, which the driver first stages in a pinned buffer. */
final class PageableCopies implements Advisor {
  static final String NAME = "pageable_copies";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public boolean needsSaving() {
    return true;
  }

  /** Of little weight, as it is seldom the kernel's author who copies. */
  @Override
  public List<Sign> signs(ResultRow row, Architecture gpu) {
    return row.get(Figure.TRANSFER_NS) > row.get(Figure.TIME_NS) / 4
        ? List.of(new Sign(null, 0))
        : List.of();
  }

  @Override
  public boolean everyVariant() {
    return true;
  }

  @Override
  public Optional<Diagnosis> diagnose(Case suspect) {
    List<Copy> pageable =
        suspect.trace().stream()
            .flatMap(trace -> trace.manifest().copies().stream())
            .filter(copy -> !copy.pinned())
            .toList();
    double copyNs = 0;
    double pinnedNs = 0;
    for (Copy copy : pageable) {
      copyNs += HostMemory.copyNs(suspect.gpu(), copy);
      pinnedNs +=
          HostMemory.copyNs(
              suspect.gpu(),
              new Copy(copy.beforeLaunch(), copy.buffer(), copy.bytes(), copy.toDevice(), true));
    }
    if (pageable.isEmpty() || !suspect.tracedHere()) {
      return Optional.empty();
    }
    long beforeNs = suspect.run().timeNs() + (long) suspect.run().total(Figure.TRANSFER_NS);
    return Optional.of(
        new Diagnosis(
            "Copies from pageable memory",
            SourceLine.UNKNOWN,
            "Copying "
                + Words.bytes((double) pageable.stream().mapToLong(Copy::bytes).sum())
                + " takes "
                + Words.time(copyNs)
                + ", against "
                + Words.time((double) suspect.run().timeNs())
                + " in kernels.",
            "Allocate the host buffers with cudaMallocHost, or keep the data on the GPU.",
            new WhatIf.Known(
                new Advice.Saving(
                    beforeNs,
                    Math.round(copyNs - pinnedNs),
                    "in copies and kernels together, with pinned memory"))));
  }
}
