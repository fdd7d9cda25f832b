package dev.warpsweep.api;

import dev.warpsweep.capture.Launches;
import dev.warpsweep.capture.Sampling;
import dev.warpsweep.capture.instrument.DeviceBuffer;
import dev.warpsweep.capture.instrument.Gpu;
import dev.warpsweep.capture.program.BlockRange;
import dev.warpsweep.capture.program.LaunchSink;
import dev.warpsweep.capture.program.MachineKernel;
import dev.warpsweep.compile.Toolchain;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Copy;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.Manifest;
import dev.warpsweep.trace.store.EncodedChunk;
import dev.warpsweep.trace.store.TraceWriter;
import dev.warpsweep.workload.KernelCall;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The trace of a program, which grows with each launch and copy. */
final class ProgramTrace {
  private final String workload;
  private final Map<String, String> params = new TreeMap<>();
  private final String device;
  private final int sms;
  private final String target;
  private final String compiler;
  private final TraceWriter writer;
  private final List<Launch> launches = new ArrayList<>();
  private final List<MachineKernel> kernels = new ArrayList<>();
  private final List<Copy> copies = new ArrayList<>();
  private final Map<String, String> sources = new TreeMap<>();
  private boolean writable = true;

  ProgramTrace(Gpu gpu, Path folder, String workload, Map<String, ?> params) {
    this.workload = workload;
    params.forEach((name, value) -> this.params.put(name, value.toString()));
    device = gpu.name();
    sms = gpu.sms();
    target = gpu.target();
    compiler = Toolchain.name();
    writer = new TraceWriter(folder);
  }

  void launch(
      ProgramModule module,
      MachineKernel kernel,
      KernelCall call,
      List<byte[]> parameters,
      List<DeviceBuffer> buffers) {
    if (!writable) {
      throw new IllegalStateException("the tracer is closed, or an earlier launch failed");
    }
    writable = false;
    WholeLaunch launch = new WholeLaunch(kernel.describe(call, List.of()));
    module.traced().trace(kernel, call, parameters, buffers, launch, true);
    launches.add(launch.described);
    kernels.add(kernel);
    sources.putAll(module.machine().binary().sources());
    writable = true;
  }

  void copy(int buffer, long bytes, boolean toDevice, boolean pinned) {
    copies.add(new Copy(launches.size(), buffer, bytes, toDevice, pinned));
  }

  void finish(List<Buffer> buffers) {
    try (writer) {
      if (writable && !launches.isEmpty()) {
        String variant =
            params.isEmpty()
                ? "default"
                : params.entrySet().stream().map(Object::toString).collect(Collectors.joining(";"));
        Manifest.Capture capture =
            new Manifest.Capture("gpu", device, target, compiler, MachineKernel.hashOf(kernels));
        List<String> swept = List.copyOf(params.keySet());
        writer.finish(
            new Manifest(
                workload, variant, params, swept, List.of(), workload, capture, buffers, copies,
                launches, sources));
      }
    } finally {
      writable = false;
    }
  }

  /** Writes every block of one launch. */
  private final class WholeLaunch implements LaunchSink {
    private Launch described;
    private boolean begun;

    WholeLaunch(Launch described) {
      this.described = described;
    }

    @Override
    public int sms() {
      return sms;
    }

    @Override
    public long waveBlocks() {
      return Sampling.EXACT.waveBlocks(described);
    }

    @Override
    public List<BlockRange> begin(Code code, long residentBlocks) {
      if (begun) {
        writer.discardLaunch();
      }
      begun = true;
      writer.beginLaunch(code);
      described = described.withResidentBlocks(residentBlocks, false);
      return Launches.ranges(described);
    }

    @Override
    public Runnable prepare(Chunk chunk) {
      EncodedChunk encoded = new EncodedChunk(chunk);
      return () -> writer.add(encoded);
    }

    @Override
    public void tracedBy(String backend) {
      described = described.withBackend(backend);
    }
  }
}
