package dev.warpsweep.report;

import dev.warpsweep.advice.Review;
import dev.warpsweep.io.json.SealedJson;
import dev.warpsweep.results.Ranking;
import dev.warpsweep.results.Results;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A sweep's report, for people, pull requests and scripts. */
public final class Report {
  /** All that {@link #write} makes. */
  public static final List<String> NAMES = List.of("report.html", "report.md", "report.json");

  private Report() {}

  /** Writes into a folder that exists. The caller makes it appear whole. */
  public static Summary write(
      Results results, Review review, @Nullable Comparison comparison, Path folder)
      throws IOException {
    List<Ranking> rankings = Ranking.of(results);
    Summary summary = Summary.of(results, rankings, review, comparison);
    try (Writer page = Files.newBufferedWriter(folder.resolve("report.html"))) {
      Page.write(new PageData(results, rankings, summary), page);
    }
    Files.writeString(folder.resolve("report.md"), Markdown.of(summary));
    try (OutputStream json = Files.newOutputStream(folder.resolve("report.json"))) {
      SealedJson.MAPPER.writerWithDefaultPrettyPrinter().writeValue(json, summary);
    }
    return summary;
  }
}
