package dev.warpsweep.cli;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Architectures;
import java.io.PrintWriter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "arch",
    description = "Lists the GPUs, or the keys of one that --set can change.",
    footer = {"  warpsweep arch", "  warpsweep arch h100"})
final class ArchCommand implements Runnable {
  @Spec CommandSpec spec;

  @Parameters(arity = "0..1", paramLabel = "NAME", description = "A GPU, or an architecture file.")
  @Nullable String name;

  @Override
  public void run() {
    PrintWriter out = spec.commandLine().getOut();
    if (name != null) {
      out.println(Architectures.describe(Architectures.load(name)).stripTrailing());
      return;
    }
    out.printf(
        Locale.ROOT,
        "%-12s %-7s %4s %7s %10s  %s%n",
        "name",
        "target",
        "SMs",
        "L2 MiB",
        "DRAM GB/s",
        "checked");
    for (String each : Architectures.names()) {
      Architecture gpu = Architectures.load(each);
      out.printf(
          Locale.ROOT,
          "%-12s %-7s %4d %7.1f %10.0f  %s%n",
          gpu.name(),
          gpu.target(),
          gpu.sms(),
          gpu.l2Bytes() / (double) (1 << 20),
          gpu.dramBytesPerNs(),
          gpu.checked());
    }
  }
}
