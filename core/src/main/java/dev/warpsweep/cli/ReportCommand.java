package dev.warpsweep.cli;

import dev.warpsweep.BadInputException;
import dev.warpsweep.TextTable;
import dev.warpsweep.advice.Review;
import dev.warpsweep.advice.Reviewer;
import dev.warpsweep.io.files.ExitCleanup;
import dev.warpsweep.io.files.LocalStore;
import dev.warpsweep.io.files.OutputFolder;
import dev.warpsweep.io.files.Store;
import dev.warpsweep.io.files.TempFolder;
import dev.warpsweep.report.Comparison;
import dev.warpsweep.report.Report;
import dev.warpsweep.results.Ranking;
import dev.warpsweep.results.ResultFiles;
import dev.warpsweep.results.Results;
import dev.warpsweep.results.TraceFinder;
import dev.warpsweep.sweep.workers.Platform;
import java.io.Closeable;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
    name = "report",
    description =
        "Writes a sweep's report again, as HTML, Markdown and JSON, and can guard it against a baseline.",
    sortOptions = false,
    footer = {
      "  warpsweep report results --thorough",
      "  warpsweep report results --baseline results-main --fail-above 5"
    })
final class ReportCommand implements Callable<Integer> {
  private static final int REGRESSIONS_SHOWN = 20;

  @Spec CommandSpec spec;
  @ParentCommand Main main;

  @Parameters(paramLabel = "DIR", description = "The --out folder of a sweep.")
  String folder;

  @Option(
      names = "--thorough",
      description =
          "Looks into every sign of trouble and replays every fix, however long it takes.")
  boolean thorough;

  @Option(
      names = "--baseline",
      paramLabel = "OLD",
      description = "An earlier sweep to compare with.")
  @Nullable String baseline;

  @Option(
      names = "--fail-above",
      paramLabel = "PERCENT",
      converter = Percent.class,
      description = "Exits with status 1 if any variant's time or traffic grew by more.")
  @Nullable Double limitPct;

  @Override
  public Integer call() throws IOException {
    if (limitPct != null && baseline == null) {
      throw new BadInputException("--fail-above needs a --baseline to compare with");
    }
    Platform platform = main.platform();
    Results results = ResultFiles.read(platform, folder);
    Comparison comparison =
        baseline == null
            ? null
            : Comparison.of(
                ResultFiles.read(platform, baseline),
                results,
                limitPct == null ? Ranking.TIE_PCT : limitPct);
    Store store = platform.store(folder);
    OutputFolder out = new OutputFolder(store, folder);
    out.checkFree(Report.NAMES);
    String staging = out.staging();
    PrintWriter printed = spec.commandLine().getOut();
    try (Closeable unused = ExitCleanup.deleting(store, staging);
        TempFolder ready = TempFolder.create();
        TraceFinder traces = new TraceFinder(platform)) {
      Review review = Reviewer.review(results, traces, thorough);
      Report.write(results, review, comparison, ready.path());
      new LocalStore().copy(ready.path().toString(), store, staging);
      out.add(staging);
      printed.print(review.text());
    }
    if (comparison != null) {
      printed.println(comparison.verdict());
      TextTable table = new TextTable("run", "figure", "before", "after", "change");
      comparison
          .regressions()
          .forEach(c -> table.add(c.run(), c.figure(), c.before(), c.after(), c.growth()));
      printed.print(comparison.regressions().isEmpty() ? "" : table.first(REGRESSIONS_SHOWN));
    }
    printed.println("Wrote " + String.join(", ", Report.NAMES) + " to " + folder);
    return limitPct != null && comparison != null && !comparison.regressions().isEmpty()
        ? ExitCode.SOFTWARE
        : ExitCode.OK;
  }
}
