package dev.warpsweep.advice;

import com.fasterxml.jackson.annotation.JsonProperty;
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

  /** What the model gives when it replays the trace changed as {@code assumption} says. */
  public record Saving(long beforeNs, long savedNs, String assumption) {
    public double pct() {
      return 100.0 * savedNs / Math.max(1, beforeNs);
    }

    @JsonProperty
    public String text() {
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
