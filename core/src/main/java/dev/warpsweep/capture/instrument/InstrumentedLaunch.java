package dev.warpsweep.capture.instrument;

import dev.warpsweep.capture.instrument.lower.NotLowerable;
import dev.warpsweep.capture.program.BlockRange;
import dev.warpsweep.capture.program.BlockSurvey;
import dev.warpsweep.capture.program.ConstantBanks;
import dev.warpsweep.isa.cubin.CubinFile;
import dev.warpsweep.isa.cubin.CubinKernel;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.PtxVariable;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.trace.Generic;
import dev.warpsweep.workload.KernelCall;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;

/** One launch of an instrumented kernel. Each pass starts from the buffers as they first were. */
final class InstrumentedLaunch implements AutoCloseable {
  final LaunchContext context;
  private final InstrumentedModule module;
  private final List<byte[]> parameters;
  private final String entry;
  private final Regions regions = new Regions();
  private final Scratch scratch;
  private final Snapshot snapshot;
  private long parameterCopy;
  private long regionTable;
  private boolean hasRun;

  InstrumentedLaunch(InstrumentedModule module, LaunchContext context, List<byte[]> parameters) {
    this.module = module;
    this.context = context;
    this.parameters = parameters;
    entry = context.kernel().entry().name();
    scratch = new Scratch(module.gpu);
    snapshot = new Snapshot(module.gpu);
  }

  /**
   * Saves the buffers, and finds what each address that the kernel may touch is in the trace.
   *
   * @param original the module without instrumentation, whose offsets the trace has
   */
  void prepare(CubinFile original) {
    locateVariables(original);
    CubinKernel kernel = Objects.requireNonNull(original.kernels().get(entry));
    ByteBuffer block =
        ByteBuffer.allocate(
            kernel.parameters().stream()
                .mapToInt(each -> each.offset() + each.bytes())
                .reduce(0, Math::max));
    for (int at = 0; at < parameters.size(); at++) {
      block.put(kernel.parameters().get(at).offset(), parameters.get(at));
    }
    parameterCopy = scratch.holding(block.array());
    regions.add(
        parameterCopy,
        block.capacity(),
        Generic.CONSTANT_WINDOW
            + ConstantBanks.parametersInTrace(original.section(".nv.constant3").bytes()));
    for (DeviceBuffer buffer : context.buffers()) {
      snapshot.take(buffer);
      if (buffer.image() == null) {
        regions.add(buffer.address(), buffer.buffer().bytes(), buffer.buffer().base());
      }
    }
    regionTable = scratch.holding(regions.table());
  }

  /** Hands to {@code parts} the logs of some blocks, and then of those that {@code more} gives. */
  void log(
      List<BlockRange> first,
      Function<BlockSurvey, List<BlockRange>> more,
      Supplier<LogReader.Part> parts,
      long logBytes) {
    try (LogReader reader =
        new LogReader(module.gpu, context.call(), parts, logBytes, this::pass)) {
      for (List<BlockRange> ranges = first; !ranges.isEmpty(); ranges = more.apply(reader)) {
        reader.read(ranges);
      }
    }
  }

  /** Puts the buffers back as they were before the launch. */
  void restore() {
    if (hasRun) {
      snapshot.restore();
    }
    hasRun = false;
  }

  /** Names a buffer that the kernel leaves otherwise when it is not instrumented. */
  Optional<String> racingBuffer() {
    if (!PlainRun.canCompare(context.kernel())) {
      return Optional.empty();
    }
    if (!hasRun) {
      run(false);
    }
    return module.plain.firstDifference(context, parameters, snapshot);
  }

  /** Leaves the buffers as one run of the launch does. */
  void run(boolean prints) {
    pass(new Control(context.call().warpsPerBlock()).prints(prints));
  }

  @Override
  public void close() {
    snapshot.close();
    scratch.close();
  }

  private void pass(Control control) {
    restore();
    hasRun = true;
    control.regions(regionTable, regions).address(Control.PARAMETERS, parameterCopy);
    Optional<Control.Fault> fault = module.run(entry, context.call(), parameters, control);
    if (fault.isPresent() && fault.get().kind() == Control.TOO_LONG) {
      throw new NotLowerable("a warp's log is too long");
    } else if (fault.isPresent()) {
      throw context.describe(fault.get(), regions);
    }
  }

  /** Asks the GPU where the kernel's variables, its shared memory and its stack are. */
  private void locateVariables(CubinFile original) {
    Kernel kernel = context.kernel();
    KernelCall call = context.call();
    List<PtxVariable> variables =
        Objects.requireNonNull(module.rewritten.located().get(kernel.entry()));
    int bytes = Long.BYTES * (variables.size() + 2);
    long answers = scratch.allocate(bytes);
    KernelCall oneBlock =
        new KernelCall(
            entry,
            new Dim3(1, 1, 1),
            call.block(),
            call.sharedBytes(),
            call.carveoutPct(),
            List.of());
    module.run(entry, oneBlock, parameters, new Control(0).address(Control.ADDRESSES, answers));
    ByteBuffer found = module.gpu.download(answers, bytes);
    for (PtxVariable variable : variables) {
      long inTrace =
          switch (variable.space()) {
            case CONST -> Generic.CONSTANT_WINDOW + constantOffset(original, variable).orElse(0);
            case LOCAL -> Generic.LOCAL_WINDOW + kernel.layout().offsetOf(variable);
            default -> Generic.SHARED_WINDOW + kernel.layout().offsetOf(variable);
          };
      regions.add(found.getLong(), variable.bytes(), inTrace);
    }
    CubinKernel assembled = Objects.requireNonNull(module.cubin.kernels().get(entry));
    regions.add(
        found.getLong() + assembled.firstSharedAddress(),
        assembled.sharedBytes(call.sharedBytes()),
        Generic.SHARED_WINDOW);
    if (kernel.functions().size() > 1) {
      regions.addCalledFrames(found.getLong());
    }
  }

  static OptionalLong constantOffset(CubinFile cubin, PtxVariable variable) {
    return cubin.symbols().stream()
        .filter(symbol -> symbol.isConstantVariable() && symbol.name().equals(variable.name()))
        .mapToLong(CubinFile.Symbol::offset)
        .findAny();
  }
}
