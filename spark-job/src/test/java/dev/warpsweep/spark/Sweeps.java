package dev.warpsweep.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.cli.Main;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The sweep that each way of running is held to. */
final class Sweeps {
  static final Path TRACES = Path.of("../traces").toAbsolutePath().normalize();

  private Sweeps() {}

  static List<String> words(List<String> before, List<String> inputs, String out) {
    return Stream.of(
            before,
            List.of("sweep"),
            inputs,
            List.of("--arch", "h100,t4", "--on", "cpu", "--out", out))
        .flatMap(List::stream)
        .toList();
  }

  /** The results.csv that plain threads give. */
  static byte[] withoutSpark(List<String> inputs, Path out) throws IOException {
    PrintWriter said = new PrintWriter(new StringWriter());
    String[] args = words(List.of(), inputs, out.toString()).toArray(String[]::new);
    assertThat(Main.commandLine().setOut(said).execute(args)).isZero();
    return Files.readAllBytes(out.resolve("results.csv"));
  }
}
