package dev.warpsweep.benchmark;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Architectures;
import dev.warpsweep.capture.Backends;
import dev.warpsweep.io.files.TempFolder;
import dev.warpsweep.workload.Axes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The benchmark command. */
@Command(
    name = "benchmark",
    description =
        "Times each stage of warpsweep, and prints Markdown tables. CPU time is the whole process's, with the collector and the JIT compiler.",
    footerHeading = "%nExamples:%n",
    footer = {
      "  bin/benchmark",
      "  bin/benchmark my-traces --only replay --arch t4",
      "  bin/benchmark --only loops",
      "  WARPSWEEP_JAVA_OPTS=-Xmx1g bin/benchmark traces/reference/workloads/matmul-large.yaml --param TILE=32 --param WORK=2 --only replay"
    })
public final class Benchmarks implements Callable<Integer> {
  enum Stage {
    CAPTURE,
    STORE,
    REPLAY,
    SWEEP,
    LOOPS
  }

  @Parameters(
      paramLabel = "INPUT",
      description =
          "Workload files, captured whole, or folders of traces. Default: the reference set without matmul-large.")
  List<Path> inputs = new ArrayList<>();

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "STAGE",
      description = "Of capture, store, replay, sweep (with report and export) and loops (JMH).")
  Set<Stage> stages = EnumSet.allOf(Stage.class);

  @Option(names = "--arch", description = "Default: h100.")
  String arch = "h100";

  @Option(names = "--param", paramLabel = "NAME=A,B", description = "As for sweep.")
  List<String> params = new ArrayList<>();

  @Option(
      names = "--search",
      paramLabel = "TABLE",
      split = ",",
      description =
          "Only holds tune's search against random search, on the measured times of a space on one GPU or more.")
  List<Path> searchTables = new ArrayList<>();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Benchmarks()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws IOException, RunnerException {
    if (!searchTables.isEmpty()) {
      SearchQuality.print(searchTables);
      return 0;
    }
    System.out.printf(
        Locale.ROOT,
        "Java %s, %d cores, %,d MiB of heap, replaying on %s%n",
        Runtime.version(),
        Runtime.getRuntime().availableProcessors(),
        Runtime.getRuntime().maxMemory() >> 20,
        arch);
    if (!stages.equals(Set.of(Stage.LOOPS))) {
      wholeRuns(Architectures.load(arch));
    }
    if (stages.contains(Stage.LOOPS)) {
      new Runner(new OptionsBuilder().include("dev.warpsweep").build()).run();
    }
    return 0;
  }

  private void wholeRuns(Architecture gpu) throws IOException {
    try (TempFolder scratch = TempFolder.create()) {
      Corpus corpus =
          new Corpus(
              inputs.isEmpty() ? referenceSet() : inputs, Axes.parse("--param", params), gpu);
      if (stages.contains(Stage.CAPTURE)) {
        Stages.capture(corpus, Backends.CPU, scratch.path());
        if (Backends.ANY.gpu().isPresent()) {
          Stages.capture(corpus, Backends.GPU, scratch.path());
        }
      }
      if (stages.contains(Stage.STORE)) {
        Stages.store(corpus.traces(), scratch.path());
      }
      if (stages.contains(Stage.REPLAY)) {
        Stages.replay(corpus.traces(), gpu);
      }
      if (stages.contains(Stage.SWEEP)) {
        Commands.time(corpus.traces(), arch, scratch.path());
      }
    }
  }

  private static List<Path> referenceSet() throws IOException {
    try (Stream<Path> files =
        Files.list(
            Path.of(System.getProperty("warpsweep.home", "."), "traces/reference/workloads"))) {
      return files.filter(file -> !file.endsWith("matmul-large.yaml")).sorted().toList();
    }
  }
}
