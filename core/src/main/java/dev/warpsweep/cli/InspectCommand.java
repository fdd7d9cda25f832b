package dev.warpsweep.cli;

import dev.warpsweep.trace.store.StoredTrace;
import dev.warpsweep.trace.store.TraceText;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "inspect",
    description = "Checks a trace from end to end, and says what it holds.",
    footer = {"  warpsweep inspect TRACE", "  warpsweep inspect TRACE --block 0"})
final class InspectCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "TRACE", description = "A trace's folder.")
  Path folder;

  @Option(
      names = "--block",
      paramLabel = "N",
      description = "List the requests of one block, counted x fastest.")
  @Nullable Long block;

  @Option(
      names = "--launch",
      paramLabel = "N",
      description = "The launch that --block means. Default: 0.")
  int launch;

  @Override
  public Integer call() {
    PrintWriter out = spec.commandLine().getOut();
    TraceText text = new TraceText(StoredTrace.open(folder));
    out.print(block == null ? text.overview() : text.block(launch, block));
    out.flush();
    return 0;
  }
}
