package dev.warpsweep.capture.instrument;

import dev.warpsweep.capture.execute.ExecutingBackend;
import dev.warpsweep.capture.execute.ExecutionLimits;
import dev.warpsweep.capture.execute.Executor;
import dev.warpsweep.capture.execute.memory.DeviceMemory;
import dev.warpsweep.capture.program.Backend;
import dev.warpsweep.capture.program.ConstantBanks;
import dev.warpsweep.capture.program.LaunchSink;
import dev.warpsweep.capture.program.Linker;
import dev.warpsweep.capture.program.MachineKernel;
import dev.warpsweep.capture.program.MachineModule;
import dev.warpsweep.capture.program.ModuleBuffers;
import dev.warpsweep.capture.program.Placement;
import dev.warpsweep.isa.cubin.CubinFile;
import dev.warpsweep.workload.ElementType;
import dev.warpsweep.workload.KernelCall;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** Traces launches with the executor, over what the GPU's memory holds. It changes none of that. */
final class DeviceExecutor {
  private final Gpu gpu;
  private final MachineModule module;
  private final ModuleBuffers moduleBuffers;
  private final LoadedModule loaded;
  private final Linker unchanged;
  private final Executor executor;

  /**
   * The executor has addresses of its own for code and for constants. These are they, by the
   * address that the driver put in a variable's initial value.
   */
  private final Map<Long, Long> pointers = new HashMap<>();

  /** Takes a module that has just been loaded. */
  DeviceExecutor(Gpu gpu, MachineModule module, ModuleBuffers moduleBuffers, LoadedModule loaded) {
    this.gpu = gpu;
    this.module = module;
    this.moduleBuffers = moduleBuffers;
    this.loaded = loaded;
    unchanged = new Linker(module, moduleBuffers, this::addressOf, (variable, bytes) -> {});
    executor = new Executor(unchanged::addressOf, ExecutionLimits.DEFAULT);
    for (CubinFile.Symbol variable : module.cubin().symbols()) {
      for (int offset : pointersIn(variable)) {
        ByteBuffer linked = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        unchanged.read(variable.section(), variable.offset() + offset, linked);
        pointers.put(
            gpu.download(addressOf(variable) + offset, Long.BYTES).getLong(), linked.getLong());
      }
    }
  }

  /** The address of a variable or a function, as the machine code names it. */
  OptionalLong addressOf(String name) {
    return unchanged.addressOf(name);
  }

  void trace(
      MachineKernel kernel,
      KernelCall call,
      List<byte[]> parameters,
      List<DeviceBuffer> buffers,
      LaunchSink sink) {
    Linker linker =
        new Linker(
            module, moduleBuffers, this::addressOf, (variable, bytes) -> read(variable, 0, bytes));
    ConstantBanks banks = linker.banks(kernel, call, parameters, sink.sms());
    try (Scratch scratch = new Scratch(gpu)) {
      List<Placement> placements = new ArrayList<>();
      buffers.forEach(buffer -> placements.add(place(buffer, scratch)));
      placements.addAll(
          linker.driversPlacements(
              (offset, out) ->
                  IntStream.range(0, out.remaining())
                      .forEach(
                          at ->
                              out.put(
                                  at,
                                  (byte) banks.read(ConstantBanks.PARAMETERS, offset + at, 1)))));
      // The GPU computes what later launches see, so to the executor each is the only one.
      Executor.Task task = new Executor.Task(kernel, call, banks, 0, true);
      while (!attempt(task, placements, sink)) {
        // The executor has learnt that more of the kernel steers, and begins this launch again.
      }
    }
    sink.tracedBy(new ExecutingBackend().name());
  }

  private boolean attempt(Executor.Task task, List<Placement> placements, LaunchSink sink) {
    try {
      executor.run(task, new DeviceMemory(placements, ExecutionLimits.DEFAULT.heldBytes()), sink);
      return true;
    } catch (Backend.StartAgain again) {
      return false;
    }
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
              : (offset, out) -> read(variable, offset, out);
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

  private void read(CubinFile.Symbol variable, long offset, ByteBuffer out) {
    download(addressOf(variable) + offset, out);
    for (int pointer : pointersIn(variable)) {
      if (pointer >= offset && pointer + Long.BYTES <= offset + out.remaining()) {
        int at = (int) (pointer - offset);
        out.putLong(at, pointers.getOrDefault(out.getLong(at), out.getLong(at)));
      }
    }
  }

  private void download(long address, ByteBuffer out) {
    out.put(0, gpu.download(address, out.remaining()).array());
  }

  /** The offsets in a variable at which its initial value points to code or to a constant. */
  private int[] pointersIn(CubinFile.Symbol variable) {
    return module.cubin().section(variable.section()).relocations().stream()
        .filter(relocation -> variable.variable() && !relocation.symbol().isGlobalVariable())
        .mapToInt(relocation -> (int) (relocation.offset() - variable.offset()))
        .filter(offset -> offset >= 0 && offset + Long.BYTES <= variable.bytes())
        .toArray();
  }

  private long addressOf(CubinFile.Symbol variable) {
    return loaded.addressOf(variable.name());
  }
}
