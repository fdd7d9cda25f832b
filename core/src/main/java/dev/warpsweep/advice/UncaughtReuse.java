package dev.warpsweep.advice;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.model.Counter;
import dev.warpsweep.results.LineCost;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.Traffic;
import dev.warpsweep.results.Words;
import dev.warpsweep.trace.edit.EditedTrace;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Data that a block reads again and again, and fetches again and again from L2. */
final class UncaughtReuse implements Advisor {
  private static final double LEAST_REFETCHES = 2;

  @Override
  public String name() {
    return "uncaught_reuse";
  }

  @Override
  public boolean needsSaving() {
    return true;
  }

  @Override
  public List<Sign> signs(ResultRow row, Architecture gpu) {
    double allMisses = Stream.of(row.lines()).mapToLong(UncaughtReuse::misses).sum();
    // What comes from DRAM was, at the least, needed once.
    long needed =
        Stream.of(row.buffers())
            .mapToLong(
                use ->
                    Math.min(use.bytes() / Traffic.SECTOR_BYTES, use.traffic().dramReadSectors()))
            .sum();
    if (allMisses < LEAST_REFETCHES * needed) {
      return List.of();
    }
    return Stream.of(row.lines())
        .filter(line -> misses(line) > 0.25 * allMisses)
        .map(
            line ->
                new Sign(
                    line, 0.5 * misses(line) / Math.max(1, row.get(Counter.GLOBAL_LOAD_SECTORS))))
        .toList();
  }

  @Override
  public Optional<Diagnosis> diagnose(Case suspect) {
    LineCost line = suspect.line();
    Set<Long> distinct = new HashSet<>();
    long asked = 0;
    for (Case.Request request : suspect.typicalBlock()) {
      if (line.covers(request.site())) {
        List<Long> sectors =
            IntStream.range(0, request.pattern().activeLanes())
                .mapToObj(rank -> request.address(rank) / Traffic.SECTOR_BYTES)
                .distinct()
                .toList();
        asked += sectors.size();
        distinct.addAll(sectors);
      }
    }
    double reuse = asked / (double) Math.max(1, distinct.size());
    double refetches = reuse * misses(line) / line.get(Counter.GLOBAL_LOAD_SECTORS);
    if (refetches < LEAST_REFETCHES) {
      return Optional.empty();
    }
    return Optional.of(
        new Diagnosis(
            "Reuse that L1 does not catch",
            line.source(),
            "A block reads each sector "
                + Words.number(reuse)
                + " times here, and "
                + Words.number(refetches)
                + " of those reads miss L1.",
            "Work through the data in tiles that fit in L1, or stage each tile in shared memory.",
            suspect.editing(
                "if a block fetched each sector once and reread it for free",
                trace -> trace.requests(line::covers, UncaughtReuse::fetchOnce))));
  }

  /** Leaves only the lanes whose sector is new to the block. */
  private static EditedTrace.Edit fetchOnce() {
    Set<Long> fetched = new HashSet<>();
    return EditedTrace.Edit.remembering(
        (site, mask, lanes) -> {
          int fresh = 0;
          long previous = -1;
          boolean isNew = false;
          for (int waiting = mask; waiting != 0; waiting &= waiting - 1) {
            long sector = lanes[Integer.numberOfTrailingZeros(waiting)] / Traffic.SECTOR_BYTES;
            isNew = sector == previous ? isNew : fetched.add(sector);
            fresh |= isNew ? Integer.lowestOneBit(waiting) : 0;
            previous = sector;
          }
          return fresh;
        });
  }

  private static long misses(LineCost line) {
    return line.get(Counter.GLOBAL_LOAD_SECTORS) - line.get(Counter.GLOBAL_LOAD_L1_HIT_SECTORS);
  }
}
