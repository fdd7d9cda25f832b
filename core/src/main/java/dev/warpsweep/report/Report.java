package dev.warpsweep.report;

import dev.warpsweep.advice.Review;
import dev.warpsweep.io.files.LocalStore;
import dev.warpsweep.io.json.SealedJson;
import dev.warpsweep.results.Ranking;
import dev.warpsweep.results.Results;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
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
    try (Writer page =
        new BufferedWriter(
            new OutputStreamWriter(
                LocalStore.output(folder.resolve("report.html")), StandardCharsets.UTF_8))) {
      Page.write(new PageData(results, rankings, summary), page);
    }
    LocalStore.write(folder.resolve("report.md"), Markdown.of(summary));
    try (OutputStream json = LocalStore.output(folder.resolve("report.json"))) {
      SealedJson.MAPPER.writerWithDefaultPrettyPrinter().writeValue(json, summary);
    }
    return summary;
  }
}
