package dev.warpsweep.advice;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.warpsweep.results.Ranking;
import dev.warpsweep.results.Words;
import org.jspecify.annotations.Nullable;

/**
 * One thing to change.
 *
 * @param kind the {@link Advisor#name} of what found it
 * @param source the file and line; empty if they are not known
 * @param code that line's text
 * @param inBest whether the variant is the best of its job, or tied with it
 * @param variants how many of the workload's variants show the same sign on that line
 * @param saving null if there is nothing to replay, or no estimate was made
 */
public record Advice(
    String kind,
    String title,
    String workload,
    String variant,
    String hardware,
    String runKey,
    String source,
    String code,
    String evidence,
    String fix,
    boolean inBest,
    int variants,
    @Nullable Saving saving) {

  public String place() {
    return workload + " " + variant + " on " + hardware + (source.isEmpty() ? "" : ", " + source);
  }

  /** Wrong results come first, then kernels by the share of their time to gain, then copies. */
  double urgency() {
    if (kind.equals(MissingBarrier.NAME)) {
      return Double.POSITIVE_INFINITY;
    }
    double pct = saving == null ? Ranking.TIE_PCT : saving.pct();
    return kind.equals(PageableCopies.NAME) ? pct / 100 : pct;
  }

  /** What the model gives when it replays the trace changed as {@code assumption} says. */
  public record Saving(long beforeNs, long savedNs, String assumption) {
    public double pct() {
      return 100.0 * savedNs / Math.max(1, beforeNs);
    }

    boolean matters() {
      return pct() >= Ranking.TIE_PCT;
    }

    @JsonProperty
    public String text() {
      if (!matters()) {
        return "The model finds no gain " + assumption + ": something else limits this variant.";
      }
      return "Saves "
          + Words.time((double) savedNs)
          + " of "
          + Words.time((double) beforeNs)
          + " ("
          + Words.percent(pct())
          + ") "
          + assumption
          + ".";
    }
  }
}
