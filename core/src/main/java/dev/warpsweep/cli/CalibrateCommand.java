package dev.warpsweep.cli;

import dev.warpsweep.BadInputException;
import dev.warpsweep.calibrate.ArchitectureFile;
import dev.warpsweep.calibrate.Calibration;
import dev.warpsweep.capture.instrument.Gpu;
import dev.warpsweep.io.files.LocalStore;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "calibrate",
    description = "Measures the GPU at hand and writes its architecture file.",
    footer = {
      "  warpsweep calibrate --out my-gpu.yaml",
      "  warpsweep sweep traces --arch my-gpu.yaml --out results"
    })
final class CalibrateCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Option(
      names = "--out",
      required = true,
      paramLabel = "FILE",
      description = "A .yaml file, whose name becomes the GPU's.")
  Path out;

  @Override
  public Integer call() throws IOException {
    Path file = out.toAbsolutePath();
    if (!file.toString().matches("(?is).*\\.ya?ml")
        || !Files.isDirectory(file.resolveSibling(""))) {
      throw new BadInputException(
          "--out: found " + out + ", expected a .yaml file in a folder that exists");
    } else if (Files.exists(file) && !isCalibration(file)) {
      throw new BadInputException("--out: " + out + " exists, and calibrate did not write it");
    }
    String text = Calibration.of(Gpu.first()).text();
    LocalStore.write(file, text);
    spec.commandLine().getOut().println(text + "\nWrote " + out + ". Use it with --arch " + out);
    return ExitCode.OK;
  }

  private static boolean isCalibration(Path file) throws IOException {
    return Files.isRegularFile(file)
        && Files.readString(file, StandardCharsets.ISO_8859_1).startsWith(ArchitectureFile.MARK);
  }
}
