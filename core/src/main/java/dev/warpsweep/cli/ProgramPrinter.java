package dev.warpsweep.cli;

import dev.warpsweep.TextTable;
import dev.warpsweep.results.ProgramProfile;
import java.io.PrintWriter;
import java.util.Locale;

/** Prints a recorded program's totals and its largest kernels. */
final class ProgramPrinter {
  private static final int MOST_GPUS = 16;
  private static final int MOST_KERNELS = 8;

  private ProgramPrinter() {}

  static void print(ProgramProfile program, PrintWriter out) {
    TextTable kernels = new TextTable("share, %", "time, us", "launches", "bottleneck", "kernel");
    for (ProgramProfile.Share kernel : program.onBaseline().kernels()) {
      kernels.add(
          kernel.sharePct(),
          (double) kernel.timeNs() / 1000,
          kernel.launches(),
          kernel.bottleneck(),
          kernel.label());
    }
    out.println(TextTable.plain(program.name() + " on " + program.baseline()));
    out.print(kernels.first(MOST_KERNELS));
    TextTable totals = new TextTable("GPU", "time, us", "speed-up", "");
    for (ProgramProfile.Total total : program.totals()) {
      totals.add(
          total.hardware(),
          (double) total.timeNs() / 1000,
          total.speedup() == null ? "" : String.format(Locale.ROOT, "%.2fx", total.speedup()),
          total.leftOut().isEmpty()
              ? ""
              : total.shortfall() + "; the first: " + total.leftOut().get(0).reason());
    }
    out.println(TextTable.plain(program.name() + " in all"));
    out.print(totals.first(MOST_GPUS));
    program.notes().forEach(note -> out.println("  " + TextTable.plain(note)));
    out.println();
  }
}
