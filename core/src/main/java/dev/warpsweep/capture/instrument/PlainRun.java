package dev.warpsweep.capture.instrument;

import dev.warpsweep.compile.Cubin;
import dev.warpsweep.isa.ptx.Call;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.ptx.PtxModule;
import dev.warpsweep.isa.ptx.PtxVariable;
import dev.warpsweep.isa.ptx.StateSpace;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.workload.KernelCall;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks that an instrumented kernel computes what the kernel itself does. */
final class PlainRun implements AutoCloseable {
  private static final Dim3 CHECKSUM_GRID = new Dim3(2048, 1, 1);
  private static final Dim3 CHECKSUM_BLOCK = new Dim3(256, 1, 1);

  private final Gpu gpu;
  private final LoadedModule instrumented;
  private final PtxModule module;
  private final List<String> options;
  private @Nullable LoadedModule plain;

  PlainRun(Gpu gpu, LoadedModule instrumented, PtxModule module, List<String> options) {
    this.gpu = gpu;
    this.instrumented = instrumented;
    this.module = module;
    this.options = options;
  }

  /** False for a kernel that prints, or whose results may rightly differ from run to run. */
  static boolean canCompare(Kernel kernel) {
    return !kernel.dependsOnTiming()
        && kernel.functions().stream()
            .flatMap(function -> function.instructions().stream())
            .noneMatch(PlainRun::isUnrepeatable);
  }

  /**
   * Given memory as the instrumented launch left it, runs the plain one, and names a buffer that it
   * leaves otherwise.
   */
  Optional<String> firstDifference(LaunchContext launch, List<byte[]> parameters, Snapshot start) {
    Kernel kernel = launch.kernel();
    List<PtxVariable> globals =
        kernel.variables().stream().filter(v -> v.space() == StateSpace.GLOBAL).toList();
    Set<Long> variables =
        globals.stream().map(v -> instrumented.addressOf(v.name())).collect(Collectors.toSet());
    List<DeviceBuffer> buffers =
        launch.buffers().stream()
            .filter(b -> b.image() == null && !variables.contains(b.address()))
            .toList();
    ByteBuffer traced = checksums(buffers);
    start.restore();
    if (plain == null) {
      plain = new LoadedModule(gpu, Cubin.assemble(module.text(), options));
    }
    for (PtxVariable variable : module.variables()) {
      boolean isData = variable.space() == StateSpace.CONST || globals.contains(variable);
      if (isData && variable.pointsTo().isEmpty()) {
        gpu.copy(
            plain.addressOf(variable.name()),
            instrumented.addressOf(variable.name()),
            variable.bytes());
      }
    }
    KernelCall call = launch.call();
    plain.launch(kernel.entry().name(), call, parameters);
    int difference = traced.mismatch(checksums(buffers));
    return difference < 0
        ? Optional.empty()
        : Optional.of(buffers.get(difference / Long.BYTES).buffer().name());
  }

  @Override
  public void close() {
    if (plain != null) {
      plain.close();
    }
  }

  /** Results that depend on order, and output. */
  private static boolean isUnrepeatable(PtxInstruction at) {
    if (at.is("atom") || at.is("red")) {
      return at.type(0).isFloat() || at.has("exch") || at.has("cas");
    } else if (at.is("call")) {
      return Call.of(at).calls(Call.PRINTF);
    }
    return at.has("volatile");
  }

  private ByteBuffer checksums(List<DeviceBuffer> buffers) {
    try (Scratch scratch = new Scratch(gpu)) {
      long sums = scratch.holding(new byte[Long.BYTES * buffers.size()]);
      for (int i = 0; i < buffers.size(); i++) {
        DeviceBuffer buffer = buffers.get(i);
        List<byte[]> parameters =
            Stream.of(buffer.address(), buffer.buffer().bytes(), sums + (long) Long.BYTES * i)
                .map(LoadedModule::bytesOf)
                .toList();
        instrumented.launch("warpsweep_checksum", CHECKSUM_GRID, CHECKSUM_BLOCK, 0, parameters);
      }
      return gpu.download(sums, Long.BYTES * buffers.size());
    }
  }
}
