package dev.warpsweep.capture.execute;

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
import dev.warpsweep.workload.KernelCall;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.function.Supplier;

/**
 * Executes launches of a module that a GPU has loaded, over what its memory holds. It changes none
 * of that.
 */
public final class LiveExecutor {
  private final MachineModule module;
  private final ModuleBuffers moduleBuffers;
  private final Loaded loaded;
  private final Linker unchanged;
  private final Executor executor;

  /**
   * The executor has addresses of its own for code and for constants. These are they, by the
   * address that the driver put in a variable's initial value.
   */
  private final Map<Long, Long> pointers = new HashMap<>();

  /** The module as it lies on the GPU. */
  public interface Loaded {
    /** Empty for a variable that the driver does not name, and that so keeps its first value. */
    OptionalLong addressOf(String variable);

    /** Fills {@code out}, whose position stays. */
    void download(long address, ByteBuffer out);
  }

  /** A launch with its constant memory as it is now. */
  public record Linked(Executor.Task task, List<Placement> driversPlacements) {}

  /** Takes a module whose variables still point where they did when it was loaded. */
  public LiveExecutor(MachineModule module, ModuleBuffers moduleBuffers, Loaded loaded) {
    this.module = module;
    this.moduleBuffers = moduleBuffers;
    this.loaded = loaded;
    unchanged = new Linker(module, moduleBuffers, this::addressOf, (variable, bytes) -> {});
    executor = new Executor(unchanged::addressOf, ExecutionLimits.DEFAULT);
    for (CubinFile.Symbol variable : module.cubin().symbols()) {
      for (int offset : pointersIn(variable)) {
        ByteBuffer linked = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer real = ByteBuffer.allocate(Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        unchanged.read(variable.section(), variable.offset() + offset, linked);
        download(variable, offset, real);
        pointers.put(real.getLong(), linked.getLong());
      }
    }
  }

  public Executor executor() {
    return executor;
  }

  /** The address of a variable or a function, as the machine code names it. */
  public OptionalLong addressOf(String name) {
    return unchanged.addressOf(name);
  }

  /** Where kernels see a {@code __device__} variable. */
  public long addressOf(CubinFile.Symbol variable) {
    int buffer = Objects.requireNonNull(moduleBuffers.globals().get(variable));
    return loaded.addressOf(variable.name()).orElse(moduleBuffers.all().get(buffer).base());
  }

  public Linked link(MachineKernel kernel, KernelCall call, List<byte[]> parameters, int sms) {
    Linker linker =
        new Linker(
            module, moduleBuffers, this::addressOf, (variable, bytes) -> read(variable, 0, bytes));
    ConstantBanks banks = linker.banks(kernel, call, parameters, sms);
    Placement.Contents parameterBank =
        (offset, out) -> {
          for (int at = 0; at < out.remaining(); at++) {
            out.put(at, (byte) banks.read(ConstantBanks.PARAMETERS, offset + at, 1));
          }
        };
    // The GPU computes what later launches see, so to the executor each is the only one.
    return new Linked(
        new Executor.Task(kernel, call, banks, 0, true), linker.driversPlacements(parameterBank));
  }

  /** {@code memory} gives it as it is before the launch, as often as the executor needs it. */
  public void run(Linked launch, Supplier<DeviceMemory> memory, LaunchSink sink) {
    while (true) {
      try {
        executor.run(launch.task, memory.get(), sink);
        return;
      } catch (Backend.StartAgain again) {
        // The executor has learnt that more of the kernel steers.
      }
    }
  }

  /** Reads part of a variable, with its pointers to code and constants as the executor has them. */
  public void read(CubinFile.Symbol variable, long offset, ByteBuffer out) {
    download(variable, offset, out);
    for (int pointer : pointersIn(variable)) {
      if (pointer >= offset && pointer + Long.BYTES <= offset + out.remaining()) {
        int at = (int) (pointer - offset);
        out.putLong(at, pointers.getOrDefault(out.getLong(at), out.getLong(at)));
      }
    }
  }

  private void download(CubinFile.Symbol variable, long offset, ByteBuffer out) {
    loaded
        .addressOf(variable.name())
        .ifPresentOrElse(
            address -> loaded.download(address + offset, out),
            () -> unchanged.read(variable.section(), variable.offset() + offset, out));
  }

  /** The offsets in a variable at which its initial value points to code or to a constant. */
  private int[] pointersIn(CubinFile.Symbol variable) {
    return module.cubin().section(variable.section()).relocations().stream()
        .filter(relocation -> variable.variable() && !relocation.symbol().isGlobalVariable())
        .mapToInt(relocation -> (int) (relocation.offset() - variable.offset()))
        .filter(offset -> offset >= 0 && offset + Long.BYTES <= variable.bytes())
        .toArray();
  }
}
