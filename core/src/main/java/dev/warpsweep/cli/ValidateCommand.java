package dev.warpsweep.cli;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Spelling;
import dev.warpsweep.export.Where;
import dev.warpsweep.model.CacheState;
import dev.warpsweep.results.ResultFiles;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.Results;
import dev.warpsweep.validate.Validation;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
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
    name = "validate",
    description = "Holds a sweep's results against measurements from a real GPU.",
    sortOptions = false,
    footer = {
      "  warpsweep sweep kernel.yaml --arch h100 --caches flushed --out results",
      "  warpsweep validate results --arch h100 --against measured.csv",
      "  ncu --csv --page raw --set full --clock-control none ./app > ncu.csv",
      "  warpsweep validate results --arch h100 --against ncu.csv --where \"TILE == 16\""
    })
final class ValidateCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @ParentCommand Main main;

  @Parameters(paramLabel = "DIR", description = "The --out folder of a sweep.")
  String folder;

  @Option(
      names = "--against",
      required = true,
      paramLabel = "CSV",
      description = "A table with the columns of results.csv, or what ncu --csv wrote.")
  Path against;

  @Option(
      names = "--arch",
      paramLabel = "GPU",
      description = "The GPU that was measured, if the sweep has several.")
  @Nullable String arch;

  @Option(
      names = "--where",
      paramLabel = "CONDITION",
      description = "Keeps the rows of results for which it holds.")
  String where = "";

  @Option(
      names = "--fail-above",
      paramLabel = "PERCENT",
      converter = Percent.class,
      description =
          "Exits with status 1 if the mean time error is larger, or a measured variant failed.")
  @Nullable Double limitPct;

  @Override
  public Integer call() throws IOException {
    Results results = ResultFiles.read(main.platform(), folder);
    List<ResultRow> selected = Where.select(results, where);
    List<ResultRow> rows =
        selected.stream().filter(row -> arch == null || row.arch().equalsIgnoreCase(arch)).toList();
    if (arch != null && rows.isEmpty()) {
      throw new BadInputException(
          "--arch: "
              + Spelling.unknown(
                  "GPU", arch, selected.stream().map(ResultRow::arch).distinct().toList()));
    }
    Validation validation =
        new Validation(rows, results.info().caches() == CacheState.WARM, against);
    if (limitPct != null && Double.isNaN(validation.timeErrorPct())) {
      throw new BadInputException("--fail-above: " + against + " has no times");
    }
    spec.commandLine().getOut().println(validation.text().stripTrailing());
    return limitPct != null && (validation.timeErrorPct() > limitPct || validation.lacksResults())
        ? ExitCode.SOFTWARE
        : ExitCode.OK;
  }
}
