package dev.warpsweep.cli;

import dev.warpsweep.BadInputException;
import dev.warpsweep.advice.Review;
import dev.warpsweep.advice.Reviewer;
import dev.warpsweep.capture.Backends;
import dev.warpsweep.io.files.OutputFolder;
import dev.warpsweep.io.files.TempFolder;
import dev.warpsweep.model.CacheState;
import dev.warpsweep.report.Report;
import dev.warpsweep.report.Summary;
import dev.warpsweep.results.ResultFiles;
import dev.warpsweep.results.Results;
import dev.warpsweep.results.TraceFinder;
import dev.warpsweep.sweep.DryRun;
import dev.warpsweep.sweep.Progress;
import dev.warpsweep.sweep.RowCollector;
import dev.warpsweep.sweep.Sweep;
import dev.warpsweep.sweep.journal.Journal;
import dev.warpsweep.sweep.plan.SweepPlan;
import dev.warpsweep.sweep.plan.SweepRequest;
import dev.warpsweep.sweep.workers.Platform;
import dev.warpsweep.sweep.workers.Workers;
import dev.warpsweep.workload.Axes;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ParentCommand;
import picocli.CommandLine.Spec;

@Command(
    name = "sweep",
    description =
        "Replays every variant on every GPU, ranks them, and writes results and a report.",
    sortOptions = false,
    footer = {
      "  warpsweep sweep traces --arch all --out results",
      "  warpsweep sweep matmul.yaml --arch h100,t4 --param TILE=16,32 --out results",
      "  warpsweep sweep traces --arch h100 --set l2.size_mib=25,50,100 --out results",
      "  warpsweep sweep conf/sweeps/l2-size.yaml --dry-run"
    })
final class SweepCommand implements Callable<Integer> {

  @Spec CommandSpec spec;
  @ParentCommand Main main;

  @Parameters(
      arity = "1..*",
      paramLabel = "INPUT",
      description = "A trace, a folder to search for traces, a workload file or a sweep file.")
  List<String> inputs;

  @Option(
      names = "--arch",
      split = ",",
      paramLabel = "GPU",
      description = "Names from 'warpsweep arch', architecture files, or 'all'.")
  List<String> archs = new ArrayList<>();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Where the results go: a path or a URI.")
  String out = "";

  @Option(
      names = "--param",
      paramLabel = "NAME=A,B",
      description = "Other values for a workload's parameter. Among traces, it selects.")
  List<String> params = new ArrayList<>();

  @Option(
      names = "--set",
      paramLabel = "KEY=A,B",
      description =
          "Sweeps a hardware key from 'warpsweep arch GPU'. Several make a cross product.")
  List<String> set = new ArrayList<>();

  @Option(
      names = "--caches",
      paramLabel = "cold|warm|flushed",
      description =
          "warm predicts a repeated launch; flushed starts each as Nsight Compute does. Default: cold.")
  @Nullable CacheState caches;

  @Option(names = "--exact", description = "Captures large launches whole, not as a sample.")
  boolean exact;

  @Option(
      names = "--on",
      paramLabel = "gpu|cpu",
      description = "Where workloads are captured. Default: on a GPU if there is one.")
  Backends backend = Backends.ANY;

  @Option(
      names = "--master",
      paramLabel = "URL",
      description =
          "Runs on Spark, such as local[4] or spark://HOST:7077. Default: threads on all cores.")
  @Nullable String master;

  @Option(names = "--dry-run", description = "Prints the number of rows and the likely cost.")
  boolean dryRun;

  @Override
  public Integer call() throws IOException {
    if (out.isBlank() && !dryRun) {
      throw new BadInputException("--out is missing: expected a folder for the results");
    }
    Platform platform = main.platform();
    SweepRequest request =
        new SweepRequest(
            inputs,
            archs,
            Axes.parse("--param", params),
            Axes.parse("--set", set),
            List.of(),
            List.of(),
            Optional.empty(),
            Optional.ofNullable(caches));
    SweepPlan plan = new SweepPlan(request, platform);
    Sweep.Options options = new Sweep.Options(backend, exact);
    if (dryRun) {
      DryRun.of(plan, options).forEach(spec.commandLine().getOut()::println);
      return ExitCode.OK;
    }
    OutputFolder folder = new OutputFolder(platform.store(out), out);
    folder.checkFree(Stream.concat(ResultFiles.NAMES.stream(), Report.NAMES.stream()).toList());
    PrintWriter err = spec.commandLine().getErr();
    RowCollector collector = new RowCollector(plan);
    try (Workers workers = platform.start(master);
        Progress progress = new Progress(err, Main.onTerminal())) {
      new Sweep(options, workers, new Journal(folder), progress, collector)
          .run(plan)
          .forEach(progress::say);
    }
    if (!collector.isEmpty()) {
      publish(collector.results(Main.VERSION), folder);
    }
    collector.complaints().forEach(complaint -> err.println("warpsweep: " + complaint));
    return collector.crashed()
        ? ExitCode.SOFTWARE
        : collector.complaints().isEmpty() ? ExitCode.OK : ExitCode.USAGE;
  }

  private void publish(Results results, OutputFolder folder) throws IOException {
    Review review;
    Summary summary;
    try (TempFolder ready = TempFolder.create();
        TraceFinder traces = new TraceFinder(main.platform())) {
      ResultFiles.write(results, ready.path());
      review = Reviewer.review(results, traces, false);
      summary = Report.write(results, review, null, ready.path());
      folder.publish(
          ready.path(),
          List.of("report.html", "results.parquet", "results.csv", ResultFiles.METADATA));
    }
    PrintWriter printed = spec.commandLine().getOut();
    RankingPrinter.print(results, printed);
    printed.print(review.text());
    if (summary.hardwareStudy() != null) {
      printed.print(summary.hardwareStudy().text());
    }
    printed.printf(
        Locale.ROOT,
        "Wrote %,d rows to %2$s/results.csv, and %2$s/report.html%n",
        results.rows().size(),
        out.replaceFirst("/+$", ""));
  }
}
