package dev.warpsweep.benchmark;

import dev.warpsweep.cli.Main;
import dev.warpsweep.io.files.Caches;
import dev.warpsweep.trace.Manifest;
import dev.warpsweep.trace.store.TraceSummary;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

/** Times whole commands in this JVM, without Spark, and compares ways of sweeping. */
final class Commands {
  private static final List<String> SIXTEEN_L2_SETTINGS =
      List.of("--set", "l2.size_mib=12.5,25,50,100", "--set", "l2.ways=4,8,16,32");

  private final String arch;
  private final Path scratch;
  private final String out;

  private Commands(String arch, Path scratch) {
    this.arch = arch;
    out = scratch.resolve("results").toString();
    this.scratch = scratch;
  }

  static void time(List<Path> traces, String arch, Path scratch) {
    Commands commands = new Commands(arch, scratch);
    Comparator<Path> bySize =
        Comparator.comparingLong(trace -> TraceSummary.read(trace).requests());
    Path largest = Collections.max(traces, bySize);
    Path tiled =
        traces.stream()
            .filter(trace -> nameOf(trace).equals("matmul-tiled TILE=16"))
            .findFirst()
            .orElse(largest);

    System.out.printf(
        "%nCommands%n%n| Command | CPU seconds | Wall seconds | Ratio of wall times |%n|---|--:|--:|--:|%n");
    commands.sweep(
        List.of(tiled), 1, List.of()); // Warms the JIT compiler for both sides of each ratio.
    Spent one = commands.sweep(List.of(tiled), 1, List.of());
    row("sweep " + nameOf(tiled), one, "");
    Spent sixteen = commands.sweep(List.of(tiled), 1, SIXTEEN_L2_SETTINGS);
    row("the same, 16 L2 settings", sixteen, ratio(sixteen, one) + " as long");
    commands.scaling("sweep " + nameOf(largest), List.of(largest));
    commands.scaling("sweep " + traces.size() + " traces", traces);
    row("report", run(List.of("report", commands.out)), "");
    for (String format : List.of("parquet", "csv")) {
      row(
          "export as " + format,
          run(
              List.of(
                  "export",
                  commands.out,
                  "--format",
                  format,
                  "--out",
                  scratch.resolve(format).toString())),
          "");
    }
  }

  private void scaling(String name, List<Path> traces) {
    Spent one = sweep(traces, 1, List.of());
    row(name + ", 1 core", one, "");
    Spent two = sweep(traces, 2, List.of());
    row("the same, 2 cores", two, ratio(one, two) + " as fast");
  }

  private Spent sweep(List<Path> traces, int cores, List<String> more) {
    List<String> words =
        new ArrayList<>(
            List.of("sweep", "--arch", arch, "--out", out, "--master", "local[" + cores + "]"));
    words.addAll(more);
    traces.forEach(trace -> words.add(trace.toString()));
    // With the usual cache, only the first sweep would replay anything.
    System.setProperty(Caches.PROPERTY, scratch.resolve("cache-" + UUID.randomUUID()).toString());
    try {
      return run(words);
    } finally {
      System.clearProperty(Caches.PROPERTY);
    }
  }

  private static Spent run(List<String> words) {
    StringWriter complaints = new StringWriter();
    Spent start = Spent.now();
    int status =
        Main.commandLine()
            .setOut(new PrintWriter(Writer.nullWriter()))
            .setErr(new PrintWriter(complaints))
            .execute(words.toArray(String[]::new));
    if (status != 0) {
      throw new IllegalStateException(words.get(0) + " failed: " + complaints);
    }
    return Spent.since(start);
  }

  private static String nameOf(Path trace) {
    Manifest manifest = TraceSummary.read(trace).manifest();
    return manifest.workload() + " " + manifest.variant();
  }

  private static String ratio(Spent longer, Spent shorter) {
    return String.format(Locale.ROOT, "%.2f times", longer.wallS() / shorter.wallS());
  }

  private static void row(String name, Spent spent, String ratio) {
    System.out.printf(
        Locale.ROOT, "| %s | %.2f | %.2f | %s |%n", name, spent.cpuS(), spent.wallS(), ratio);
  }
}
