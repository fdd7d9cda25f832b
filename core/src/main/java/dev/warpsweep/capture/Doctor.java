package dev.warpsweep.capture;

import dev.warpsweep.BadInputException;
import dev.warpsweep.capture.instrument.Gpu;
import dev.warpsweep.compile.Cubin;
import dev.warpsweep.compile.Python;
import dev.warpsweep.compile.Tool;
import dev.warpsweep.io.files.Caches;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Finds out what this machine lacks, and for which commands. */
public final class Doctor {
  private static final String CAPTURING = "capture, sweep of a workload, calibrate";

  private Doctor() {}

  /**
   * One thing that warpsweep uses.
   *
   * @param state its version or place, or else what is wrong
   * @param remedy empty if all is well
   */
  public record Finding(String what, String state, String neededBy, String remedy) {}

  public static List<Finding> examine() {
    List<Finding> findings = new ArrayList<>();
    findings.add(new Finding("Java", Runtime.version().toString(), "every command", ""));
    findings.addAll(Compilers.FINDINGS);
    findings.add(triton());
    findings.add(
        attempt(
            "GPU",
            "--on gpu, calibrate, the JCuda API. Capture uses the CPU without one",
            "on a machine with an NVIDIA GPU: ubuntu-drivers install, or apt-get install nvidia-driver",
            () -> {
              Gpu gpu = Gpu.first();
              return gpu.name() + ", " + gpu.target();
            }));
    findings.add(attempt("Cache", CAPTURING, "export XDG_CACHE_HOME=FOLDER", Doctor::cache));
    return findings;
  }

  /** Starts Python, to see whether it has Triton. */
  public static Finding triton() {
    String neededBy = "init, capture and sweep of a .py source, which also need nvdisasm";
    try {
      return new Finding("Triton", Python.find().describe(), neededBy, "");
    } catch (BadInputException e) {
      // The cause says what is wrong without the remedy.
      String state = String.valueOf(Objects.requireNonNullElse(e.getCause(), e).getMessage());
      return new Finding("Triton", state, neededBy, Python.REMEDY);
    }
  }

  /** Whether the CUDA toolkit is there, with a host compiler that it accepts. */
  public static boolean canCompile() {
    return Compilers.FINDINGS.stream().allMatch(finding -> finding.remedy().isEmpty());
  }

  /** Examined once, since that compiles a kernel. */
  private static final class Compilers {
    static final List<Finding> FINDINGS = compilers();
  }

  private static List<Finding> compilers() {
    List<Finding> findings = new ArrayList<>();
    for (Tool tool : Tool.values()) {
      findings.add(
          attempt(
              tool.program(),
              tool == Tool.NVCC ? CAPTURING : CAPTURING + ", the JCuda API",
              tool.installCommand(),
              () ->
                  tool.find()
                      .map(path -> tool.version() + " at " + path)
                      .orElseThrow(
                          () -> new BadInputException("not on the PATH or in $CUDA_HOME/bin"))));
    }
    if (Tool.NVCC.find().isPresent()) {
      findings.add(
          attempt(
              "C++ compiler",
              "nvcc",
              "apt-get install g++, or conda install -c conda-forge cxx-compiler cuda-cudart-dev",
              () -> {
                Cubin.compile("__global__ void empty() {}", "sm_80");
                return "nvcc compiles a kernel with it";
              }));
    }
    return findings;
  }

  private static String cache() {
    Path home = Caches.home();
    Path existing =
        Stream.iterate(home, Objects::nonNull, Path::getParent)
            .filter(Files::exists)
            .findFirst()
            .orElse(home);
    if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
      throw new BadInputException(home + " cannot be written");
    }
    return home.toString();
  }

  private static Finding attempt(
      String what, String neededBy, String remedy, Supplier<String> check) {
    try {
      return new Finding(what, check.get(), neededBy, "");
    } catch (BadInputException e) {
      return new Finding(what, String.valueOf(e.getMessage()), neededBy, remedy);
    }
  }
}
