package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.Needs;
import dev.warpsweep.capture.Capture;
import dev.warpsweep.capture.Compiled;
import dev.warpsweep.capture.Sampling;
import dev.warpsweep.capture.cpu.CpuBackend;
import dev.warpsweep.capture.instrument.LoweredBackend;
import dev.warpsweep.compile.Binary;
import dev.warpsweep.compile.Cubin;
import dev.warpsweep.compile.MachineCode;
import dev.warpsweep.trace.Trace;
import dev.warpsweep.trace.store.StoredTrace;
import dev.warpsweep.workload.Variant;
import dev.warpsweep.workload.Workload;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * The kernels of rules.ptx, which are captured with no CUDA tools. The file has one statement to a
 * line and no comments, so that its lines are the ones that the listing names. After a change:
 *
 * <pre>
 * ptxas -arch=sm_90 -lineinfo rules.ptx -o rules.cubin
 * nvdisasm -gp -c -hex rules.cubin | tr -s ' \t' ' ' | grep '\S' &gt; rules.sass
 * </pre>
 */
final class StoredKernels {
  private static final Path FOLDER =
      Path.of("src/test/resources/dev/warpsweep/capture/instrument/lower");
  static final String PTX = read("rules.ptx");
  static final String LISTING = read("rules.sass");

  private static byte[] image;

  private StoredKernels() {}

  /** The trace of one warp, whose only argument has these keys beside its name and type. */
  static Trace capture(String kernel, String argument, String listing, Path folder) {
    try {
      Files.writeString(folder.resolve("rules.ptx"), PTX);
      Path file =
          Files.writeString(
              folder.resolve("rules.yaml"),
              """
              kernel: %s
              source: rules.ptx
              grid: 1
              block: 32
              args: [{name: buffer, type: uint32, %s}]
              """
                  .formatted(kernel, argument));
      Variant variant = Workload.read(file).variants(Map.of()).get(0);
      MachineCode code = MachineCode.of(image(), listing);
      Binary binary = new Binary("rules.ptx", "sm_90", "CUDA 13.0", PTX, Map.of(), code, Map.of());
      Path trace = folder.resolve("trace");
      Capture.run(
          new Compiled.Ready(variant, binary),
          new LoweredBackend(new CpuBackend()),
          Sampling.EXACT,
          trace);
      return StoredTrace.open(trace);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static synchronized byte[] image() {
    Needs.cudaCompiler();
    if (image == null) {
      image = Cubin.assemble(PTX, List.of("-arch=sm_90")).image();
    }
    return image;
  }

  private static String read(String name) {
    try {
      return Files.readString(FOLDER.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
