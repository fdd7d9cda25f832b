package dev.warpsweep.cli;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Spelling;
import dev.warpsweep.interop.Importer;
import dev.warpsweep.results.Words;
import dev.warpsweep.trace.store.TraceSummary;
import dev.warpsweep.trace.store.TraceWriter;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "import",
    description = "Converts another tool's trace into one that can be swept.",
    footer = "  warpsweep import accelsim traces/kernelslist.g --out gemm-trace")
final class ImportCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(index = "0", paramLabel = "FORMAT", description = "accelsim")
  String format;

  @Parameters(index = "1", paramLabel = "INPUT", description = "For accelsim, a kernelslist.g.")
  Path input;

  @Option(names = "--out", required = true, paramLabel = "DIR", description = "The trace to write.")
  Path out;

  @Option(names = "--name", description = "The workload's name in results. Default: that of DIR.")
  @Nullable String name;

  @Override
  public Integer call() throws IOException {
    Importer importer = Importer.ALL.get(format.toLowerCase(Locale.ROOT));
    if (importer == null) {
      throw new BadInputException(Spelling.unknown("format", format, Importer.ALL.keySet()));
    }
    String workload =
        name != null ? name : String.valueOf(out.toAbsolutePath().normalize().getFileName());
    PrintWriter err = spec.commandLine().getErr();
    try (TraceWriter writer = new TraceWriter(out)) {
      TraceSummary summary = writer.finish(importer.read(input, workload, writer, err::println));
      spec.commandLine()
          .getOut()
          .printf(
              Locale.ROOT,
              "Wrote %s: %s, %,d warp instructions, %,d requests, %,d bytes%n",
              out,
              Words.count(summary.launches().size(), "launch", "launches"),
              summary.warpInstructions(),
              summary.requests(),
              summary.bytes());
    }
    return 0;
  }
}
