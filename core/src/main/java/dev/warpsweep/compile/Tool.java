package dev.warpsweep.compile;

import dev.warpsweep.BadInputException;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A program of the CUDA toolkit. It is started directly, never through a shell. */
public enum Tool {
  NVCC("cuda-nvcc"),
  PTXAS("cuda-nvcc"),
  NVDISASM("cuda-nvdisasm");

  private final String condaPackage;

  Tool(String condaPackage) {
    this.condaPackage = condaPackage;
  }

  public String program() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String installCommand() {
    return "conda install -c conda-forge " + condaPackage;
  }

  /**
   * Looks on the {@code PATH}, then in {@code $CUDA_HOME/bin}, then in the toolkit's usual place.
   */
  public Optional<Path> find() {
    Stream<Path> inToolkit =
        Stream.of(System.getenv("CUDA_HOME"), "/usr/local/cuda")
            .filter(Objects::nonNull)
            .map(home -> Path.of(home, "bin", program()).toAbsolutePath())
            .filter(Files::isExecutable);
    return Stream.concat(onPath(program()), inToolkit).findFirst();
  }

  /** The same, for a tool that must be there. */
  public Path require() {
    return find().orElseThrow(this::missing);
  }

  /** The programs that a shell would try for a name or a path. */
  static Stream<Path> onPath(String name) {
    Stream<Path> places =
        name.contains("/")
            ? Stream.of(Path.of(name))
            : Arrays.stream(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> Path.of(folder, name));
    return places.map(Path::toAbsolutePath).filter(Files::isExecutable);
  }

  /** The release and build, such as {@code 13.0.88}. */
  public String version() {
    String text = run(Path.of(""), List.of("--version"));
    Matcher build = Pattern.compile(", V([\\d.]+)").matcher(text);
    return build.find() ? build.group(1) : text.strip();
  }

  /**
   * Runs the tool in {@code folder} and returns all that it printed.
   *
   * @throws CompileException if it fails
   */
  String run(Path folder, List<String> arguments) {
    List<String> command = new ArrayList<>(arguments);
    command.add(0, require().toString());
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.directory(folder.toAbsolutePath().toFile()).environment().put("LC_ALL", "C");
    try {
      Process process = builder.start();
      try (InputStream printed = process.getInputStream()) {
        process.getOutputStream().close();
        String text = new String(printed.readAllBytes(), StandardCharsets.UTF_8);
        if (process.onExit().join().exitValue() != 0) {
          if (text.contains("No space left on device")) {
            // That is no fault of the variant, so it must not become the reason in a row.
            throw new IOException("no space left for its files in " + folder + " or $TMPDIR");
          }
          throw new CompileException(firstError(text));
        }
        return text;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(
          new IOException("cannot run " + program() + ": " + e.getMessage(), e));
    }
  }

  private BadInputException missing() {
    return new BadInputException(
        program()
            + " is needed to capture a kernel, and is neither on the PATH nor in $CUDA_HOME/bin."
            + " Install it with: "
            + installCommand());
  }

  private String firstError(String printed) {
    Pattern error = Pattern.compile("\\b(error|fatal)\\b", Pattern.CASE_INSENSITIVE);
    return printed
        .lines()
        .filter(error.asPredicate())
        .findFirst()
        .orElse(program() + " failed: " + printed)
        .strip()
        .replaceAll("\\s+", " ");
  }
}
