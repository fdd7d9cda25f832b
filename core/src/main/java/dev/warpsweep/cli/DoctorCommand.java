package dev.warpsweep.cli;

import dev.warpsweep.capture.Doctor;
import java.io.PrintWriter;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
    name = "doctor",
    description = "Says what is missing for which command, and how to install it.",
    footer = "  warpsweep doctor")
final class DoctorCommand implements Runnable {
  @Spec CommandSpec spec;

  @Override
  public void run() {
    PrintWriter out = spec.commandLine().getOut();
    for (Doctor.Finding finding : Doctor.examine()) {
      boolean well = finding.remedy().isEmpty();
      out.printf(
          Locale.ROOT, "%-8s%-14s%s%n", well ? "ok" : "missing", finding.what(), finding.state());
      if (!well) {
        out.printf(Locale.ROOT, "%22sneeded by: %s%n", "", finding.neededBy());
        out.printf(Locale.ROOT, "%22sget it:    %s%n", "", finding.remedy());
      }
    }
    out.println("Sweeping stored traces, and all other commands, need only Java.");
  }
}
