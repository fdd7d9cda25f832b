package dev.warpsweep.capture.instrument;

import dev.warpsweep.capture.execute.ExecutingBackend;
import dev.warpsweep.capture.execute.ExecutionLimits;
import dev.warpsweep.capture.execute.LiveExecutor;
import dev.warpsweep.capture.execute.memory.DeviceMemory;
import dev.warpsweep.capture.program.LaunchSink;
import dev.warpsweep.capture.program.MachineKernel;
import dev.warpsweep.capture.program.MachineModule;
import dev.warpsweep.capture.program.ModuleBuffers;
import dev.warpsweep.capture.program.Placement;
import dev.warpsweep.isa.cubin.CubinFile;
import dev.warpsweep.workload.ElementType;
import dev.warpsweep.workload.KernelCall;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Traces launches with the executor, over the buffers that JCuda has on the GPU. */
final class DeviceExecutor implements LiveExecutor.Loaded {
  private final Gpu gpu;
  private final ModuleBuffers moduleBuffers;
  private final LoadedModule loaded;
  final LiveExecutor executor;

  /** Takes a module that has just been loaded. */
  DeviceExecutor(Gpu gpu, MachineModule module, ModuleBuffers moduleBuffers, LoadedModule loaded) {
    this.gpu = gpu;
    this.moduleBuffers = moduleBuffers;
    this.loaded = loaded;
    executor = new LiveExecutor(module, moduleBuffers, this);
  }

  @Override
  public OptionalLong addressOf(String variable) {
    return OptionalLong.of(loaded.addressOf(variable));
  }

  @Override
  public void download(long address, ByteBuffer out) {
    out.put(0, gpu.download(address, out.remaining()).array());
  }

  void trace(
      MachineKernel kernel,
      KernelCall call,
      List<byte[]> parameters,
      List<DeviceBuffer> buffers,
      LaunchSink sink) {
    LiveExecutor.Linked linked = executor.link(kernel, call, parameters, sink.sms());
    try (Scratch scratch = new Scratch(gpu)) {
      List<Placement> placements = new ArrayList<>();
      buffers.forEach(buffer -> placements.add(place(buffer, scratch)));
      placements.addAll(linked.driversPlacements());
      executor.run(
          linked, () -> new DeviceMemory(placements, ExecutionLimits.DEFAULT.heldBytes()), sink);
    }
    sink.tracedBy(new ExecutingBackend().name());
  }

  private Placement place(DeviceBuffer buffer, Scratch scratch) {
    DeviceImage image = buffer.image();
    if (image == null) {
      CubinFile.Symbol variable =
          moduleBuffers.globals().entrySet().stream()
              .filter(global -> global.getValue() == buffer.index())
              .map(Map.Entry::getKey)
              .findAny()
              .orElse(null);
      Placement.Contents contents =
          variable == null
              ? (offset, out) -> download(buffer.address() + offset, out)
              : (offset, out) -> executor.read(variable, offset, out);
      return new Placement(
          buffer.buffer(), buffer.index(), buffer.address(), contents, null, ElementType.UINT8);
    }
    // Texels seldom steer, so they are copied out of their array only when they are first read.
    long[] texels = new long[1];
    Placement.Contents contents =
        (offset, out) -> {
          if (texels[0] == 0) {
            texels[0] = scratch.allocate(buffer.buffer().bytes());
            image.copyTo(texels[0]);
          }
          download(texels[0] + offset, out);
        };
    return new Placement(
        buffer.buffer(), buffer.index(), buffer.address(), contents, image.image(), image.type());
  }
}
