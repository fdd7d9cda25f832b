package dev.warpsweep.cli;

import dev.warpsweep.BadInputException;
import dev.warpsweep.sweep.plan.SweepScope;
import dev.warpsweep.sweep.search.Search;
import dev.warpsweep.sweep.search.Tuning;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "tune",
    description =
        "Searches a large space for the best variant on each GPU, and writes what sweep writes.",
    sortOptions = false,
    footer = {
      "  warpsweep tune sgemm.yaml --arch h200 --out results",
      "  warpsweep tune sgemm.yaml --arch h100,t4,rtx-4090 --tries 200 --out results"
    })
final class TuneCommand extends ReplayingCommand {
  @Option(
      names = "--tries",
      paramLabel = "N",
      description =
          "How many variants to try for each workload and problem. Default: ${DEFAULT-VALUE}.")
  int tries = Search.DEFAULT_TRIES;

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Decides where the search starts. Default: 0.")
  long seed;

  @Override
  public Integer call() throws IOException {
    requireOut();
    if (tries < 1) {
      throw new BadInputException("--tries: found " + tries + ", expected 1 or more");
    }
    SweepScope scope = scope();
    return run(scope, new Tuning(scope, tries, seed)::run);
  }
}
