package dev.warpsweep.capture.instrument;

import dev.warpsweep.capture.Compiled;
import dev.warpsweep.capture.program.BlockRange;
import dev.warpsweep.capture.program.Program;
import dev.warpsweep.compile.Toolchain;
import dev.warpsweep.io.files.TempFolder;
import dev.warpsweep.workload.KernelCall;
import dev.warpsweep.workload.Variant;
import dev.warpsweep.workload.Workload;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * What a GPU logged for the kernels of logged.cu and for some random ones. The logs hold the
 * numbers of probes, so they must be made again if those or the compiler change: run {@link #main}
 * in {@code core} on a host with an sm_90 GPU, with the tests' class path.
 */
final class StoredLogs {
  static final List<String> ORDINARY =
      List.of(
          "unrolled",
          "arithmetic_loop",
          "two_arms",
          "breaks",
          "shared_arrays",
          "stack_array",
          "spills",
          "constants",
          "atomics",
          "copies",
          "generic");
  static final List<String> RANDOM =
      IntStream.range(0, 24).mapToObj(seed -> "random" + seed).toList();

  private static final Path FOLDER = Path.of("src/test/resources/dev/warpsweep/capture/instrument");
  private static final Path FILE = FOLDER.resolve("logs.gz");

  private StoredLogs() {}

  /** Compiles the kernels with these names in a folder. */
  static Map<String, Compiled.Ready> compile(List<String> kernels, Path folder) throws IOException {
    String random =
        IntStream.range(0, RANDOM.size())
            .mapToObj(seed -> new GuardedKernel(seed).source(RANDOM.get(seed)))
            .collect(Collectors.joining());
    Files.writeString(
        folder.resolve("k.cu"), Files.readString(FOLDER.resolve("logged.cu")) + random);
    String workload =
        """
        kernel: %s
        source: k.cu
        grid: 2
        block: 48
        args:
          - {name: in, type: int32, count: 1000000, fill: random, max: 1000}
          - {name: out, type: int32, count: 1000000}
          - {name: trips, type: int32, value: 7}
        """
            .formatted(kernels);
    List<Variant> variants =
        Workload.read(Files.writeString(folder.resolve("logged.yaml"), workload))
            .variants(Map.of());
    Map<String, Compiled.Ready> compiled = new LinkedHashMap<>();
    for (Compiled each : Compiled.all(variants, "sm_90", new Toolchain(folder.resolve("cache")))) {
      compiled.put(each.variant().launches().get(0).kernel(), (Compiled.Ready) each);
    }
    return compiled;
  }

  /**
   * For each kernel, the words of each warp. A line of the file has a kernel and a warp's words.
   */
  static Map<String, List<int[]>> read() throws IOException {
    Map<String, List<int[]>> logs = new HashMap<>();
    try (InputStream in = new GZIPInputStream(Files.newInputStream(FILE))) {
      for (String line : new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().toList()) {
        String[] words = line.split(" ");
        logs.computeIfAbsent(words[0], unused -> new ArrayList<>())
            .add(Stream.of(words).skip(1).mapToInt(Integer::parseInt).toArray());
      }
    }
    return logs;
  }

  public static void main(String[] arguments) throws IOException {
    GpuBackend backend = new GpuBackend(Gpu.first());
    StringBuilder text = new StringBuilder();
    try (TempFolder folder = TempFolder.create()) {
      compile(Stream.concat(ORDINARY.stream(), RANDOM.stream()).toList(), folder.path())
          .forEach((name, ready) -> log(backend, ready.program(), new TextPart(name, text)));
    }
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(FILE))) {
      out.write(text.toString().getBytes(StandardCharsets.UTF_8));
    }
  }

  private static void log(GpuBackend backend, Program program, LogReader.Part part) {
    KernelCall call = program.variant().launches().get(0);
    try (GpuExecution execution = backend.load(program);
        InstrumentedLaunch launch =
            execution.module.launchOf(
                program.kernels().get(0), call, execution.parametersOf(call), execution.buffers)) {
      Objects.requireNonNull(launch).prepare(program.module().cubin());
      launch.log(
          List.of(new BlockRange(0, call.grid().count())),
          survey -> List.of(),
          () -> part,
          1 << 20);
    }
  }

  private record TextPart(String kernel, StringBuilder text) implements LogReader.Part {
    @Override
    public void beginBlock(long block) {}

    @Override
    public void addWarp(int[] words, int start, int end) {
      text.append(kernel);
      Arrays.stream(words, start, end).forEach(word -> text.append(' ').append(word));
      text.append('\n');
    }

    @Override
    public void finish() {}
  }
}
