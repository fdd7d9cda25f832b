package dev.warpsweep.report;

import dev.warpsweep.advice.Advice;
import dev.warpsweep.advice.Review;
import dev.warpsweep.model.CacheState;
import dev.warpsweep.results.Figure;
import dev.warpsweep.results.ProgramProfile;
import dev.warpsweep.results.Ranking;
import dev.warpsweep.results.Results;
import dev.warpsweep.results.SweepInfo;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that a report concludes. This is {@code report.json}. */
public record Summary(
    String format,
    int version,
    String warpsweepVersion,
    String modelVersion,
    CacheState caches,
    boolean warmCaches,
    int rows,
    double tiePct,
    List<Gpu> architectures,
    @Nullable Comparison comparison,
    @Nullable HardwareStudy hardwareStudy,
    List<Advice> advice,
    List<String> notes,
    List<ProgramProfile> programs,
    List<Job> jobs) {

  /** An architecture, and how far its predictions were checked. */
  public record Gpu(String name, String checked) {}

  static Summary of(
      Results results, List<Ranking> rankings, Review review, @Nullable Comparison comparison) {
    SweepInfo info = results.info();
    List<String> notes = new ArrayList<>(results.info().notes());
    notes.addAll(review.notes());
    long sampled =
        results.rows().stream().filter(row -> row.get(Figure.SAMPLED_FRACTION) < 1).count();
    if (sampled > 0) {
      notes.add(sampled + " rows are scaled up from a sample of their grid; see sampled_fraction.");
    }
    return new Summary(
        "warpsweep-report",
        1,
        info.warpsweepVersion(),
        info.modelVersion(),
        info.caches(),
        info.caches() == CacheState.WARM,
        results.rows().size(),
        Ranking.TIE_PCT,
        info.hardware().stream()
            .map(hardware -> new Gpu(hardware.arch(), hardware.checked()))
            .distinct()
            .toList(),
        comparison,
        HardwareStudy.of(results),
        review.advice(),
        notes,
        ProgramProfile.of(results),
        Job.of(results, rankings));
  }
}
