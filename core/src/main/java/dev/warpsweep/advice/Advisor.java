package dev.warpsweep.advice;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.results.LineCost;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.trace.SourceLine;
import dev.warpsweep.trace.Space;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Knows one kind of problem. A new piece of advice is one class, and one line in {@link #all}. */
interface Advisor {
  /** Gravest first. */
  static List<Advisor> all() {
    return List.of(
        new MissingBarrier(),
        new Uncoalesced(),
        new BankConflicts(),
        new LocalMemoryUse(),
        new DivergentConstants(),
        new NeedlessStaging(),
        new UncaughtReuse(),
        new FewStages(),
        new StarvedTensorCores(),
        new LowOccupancy(),
        new SmallBlocks(),
        new PageableCopies());
  }

  /**
   * A sign of the problem in a row's counters.
   *
   * @param line null if it concerns the whole launch
   * @param weight roughly, the share of the launch's work that is at stake
   */
  record Sign(@Nullable LineCost line, double weight) {}

  /**
   * What a closer look found.
   *
   * @param whatIf null if no fix can be replayed
   */
  record Diagnosis(
      String title, SourceLine source, String evidence, String fix, @Nullable WhatIf whatIf) {}

  /** Its {@link Advice#kind}. */
  String name();

  /** Looks at the counters alone, since it is asked of every variant. */
  List<Sign> signs(ResultRow row, Architecture gpu);

  /** Looks closer, at a few variants. Empty if the sign was a false alarm. */
  Optional<Diagnosis> diagnose(Case suspect);

  /** Whether all the variants with a sign need a closer look, and not just an example or two. */
  default boolean everyVariant() {
    return false;
  }

  /** Whether this is a problem only where the model says that its fix saves time. */
  default boolean needsSaving() {
    return false;
  }

  /** The lines that do {@code leastRatio} times their ideal work, if the excess is worth a word. */
  static List<Sign> wastefulLines(ResultRow row, Space space, double leastRatio) {
    double allWork = Stream.of(row.lines()).mapToLong(LineCost::work).sum();
    return Stream.of(row.lines())
        .filter(
            line ->
                line.space() == space
                    && row.idealWork(line) > 0
                    && line.work() >= leastRatio * row.idealWork(line))
        .map(line -> new Sign(line, (line.work() - row.idealWork(line)) / allWork))
        .filter(sign -> sign.weight >= 0.05)
        .toList();
  }
}
