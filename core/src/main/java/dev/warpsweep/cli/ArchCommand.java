package dev.warpsweep.cli;

import dev.warpsweep.TextTable;
import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Architectures;
import java.io.PrintWriter;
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
    TextTable table = new TextTable("name", "target", "SMs", "L2 MiB", "DRAM GB/s", "checked");
    for (String each : Architectures.names()) {
      Architecture gpu = Architectures.load(each);
      table.add(
          gpu.name(),
          gpu.target(),
          gpu.sms(),
          gpu.l2Bytes() / (double) (1 << 20),
          Math.round(gpu.dramBytesPerNs()),
          gpu.checked());
    }
    out.println(table.toString().stripTrailing());
  }
}
