package dev.warpsweep.capture.instrument;

import dev.warpsweep.capture.cpu.CpuBackend;
import dev.warpsweep.capture.cpu.CpuExecution;
import dev.warpsweep.capture.instrument.lower.Lowering;
import dev.warpsweep.capture.instrument.lower.Recorder;
import dev.warpsweep.capture.program.BlockRange;
import dev.warpsweep.capture.program.KernelFault;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.PtxModule;
import dev.warpsweep.isa.ptx.PtxVariable;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.workload.Allocation;
import dev.warpsweep.workload.ElementType;
import dev.warpsweep.workload.Fill;
import dev.warpsweep.workload.KernelCall;
import dev.warpsweep.workload.Variant;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Runs instrumented PTX on the CPU back end, which stands in for the GPU, and decodes its log. */
final class EmulatedGpu {
  private static final int WARP_WORDS = 1 << 13;

  private final PtxProgram program;
  private final Kernel kernel;
  private final KernelCall call;
  private final Instrumenter.Result instrumented;
  private final PtxModule module;
  private final int warpsPerBlock;
  private final int warps;
  private final Regions regions = new Regions();
  private final List<DeviceBuffer> buffers = new ArrayList<>();
  private PtxProgram traced;
  private CpuExecution execution;

  /** The buffers that follow the workload's own. */
  private enum Table {
    ADDRESSES,
    REGIONS,
    USED,
    STARTS,
    LOG
  }

  /** Runs the program's one launch, with room for {@code roomWords} in each warp's log. */
  EmulatedGpu(PtxProgram program, int roomWords) {
    this.program = program;
    kernel = program.kernels().get(0);
    call = program.variant().launches().get(0);
    instrumented = Instrumenter.rewrite(List.of(kernel));
    module = PtxModule.parse(instrumented.ptx(), "instrumented.ptx");
    warpsPerBlock = (int) (call.block().count() + 31) / 32;
    warps = (int) call.grid().count() * warpsPerBlock;
    traced = bind(new Control(0), roomWords);

    run(new Control(0).address(Control.ADDRESSES, addressOf(Table.ADDRESSES)), roomWords);
    ByteBuffer found = read(Table.ADDRESSES);
    Map<PtxVariable, Long> addresses = new HashMap<>();
    instrumented
        .located()
        .get(kernel.entry())
        .forEach(variable -> addresses.put(variable, found.getLong()));
    regions.addVariables(kernel, addresses, call.sharedBytes());
    regions.addCalledFrames(found.getLong());
    for (Buffer buffer : program.buffers()) {
      Buffer real =
          traced.buffers().stream()
              .filter(each -> each.name().equals(buffer.name()))
              .findFirst()
              .orElseThrow();
      buffers.add(new DeviceBuffer(buffer, buffers.size(), real.base(), null));
      regions.add(real.base(), buffer.bytes(), buffer.base());
    }
    run(
        new Control(warpsPerBlock)
            .logging(new BlockRange(0, call.grid().count()))
            .wordLimit(WARP_WORDS)
            .regions(addressOf(Table.REGIONS), regions)
            .address(Control.USED_WORDS, addressOf(Table.USED))
            .address(Control.STARTS, addressOf(Table.STARTS))
            .address(Control.LOG, addressOf(Table.LOG)),
        roomWords);
  }

  EmulatedGpu(PtxProgram program) {
    this(program, WARP_WORDS);
  }

  ByteBuffer read(int buffer) {
    return execution.read(buffer);
  }

  int[] usedWords() {
    return words(Table.USED);
  }

  int[] log() {
    return words(Table.LOG);
  }

  Optional<KernelFault> fault() {
    Buffer control = traced.bufferOf(module.variable(Control.NAME).orElseThrow());
    return Control.faultIn(read(traced.buffers().indexOf(control))).map(launch()::describe);
  }

  List<Chunk> decode(Lowering lowering) {
    List<Chunk> chunks = new ArrayList<>();
    int[] log = log();
    int[] used = usedWords();
    LogDecoder decoder = new LogDecoder(launch());
    try (Recorder recorder = lowering.newRecorder(warpsPerBlock, chunks::add)) {
      for (int warp = 0; warp < warps; warp++) {
        int start = warp * WARP_WORDS;
        int inBlock = warp % warpsPerBlock;
        decoder.decode(
            log, start, start + used[warp], warp / warpsPerBlock, inBlock, recorder.warp(inBlock));
        if (inBlock == warpsPerBlock - 1) {
          recorder.endBlock(warp / warpsPerBlock);
        }
      }
    }
    return chunks;
  }

  private LaunchContext launch() {
    return new LaunchContext(kernel, call, instrumented.probes(), regions, buffers);
  }

  private void run(Control control, int roomWords) {
    traced = bind(control, roomWords);
    execution = CpuBackend.computingOutputs().load(traced);
    execution.run(0, new Unrecorded());
  }

  private PtxProgram bind(Control control, int roomWords) {
    Variant v = program.variant();
    List<Allocation> all = new ArrayList<>(v.buffers());
    all.add(allocation("addresses", ElementType.UINT64, 64, new Fill.Zeros()));
    all.add(allocation("regions", ElementType.UINT8, 4096, bytes(regions.table())));
    all.add(allocation("used", ElementType.UINT32, warps, new Fill.Zeros()));
    all.add(allocation("starts", ElementType.UINT32, warps + 1, new Fill.Iota(roomWords)));
    all.add(allocation("log", ElementType.UINT32, (long) warps * WARP_WORDS, new Fill.Zeros()));
    List<Allocation> constants = new ArrayList<>(v.constants());
    constants.add(
        allocation(Control.NAME, ElementType.UINT8, Control.BYTES, bytes(control.bytes())));
    Variant variant =
        new Variant(
            v.workload(),
            v.name(),
            v.params(),
            v.swept(),
            v.problem(),
            v.group(),
            v.source(),
            all,
            constants,
            v.launches());
    return PtxProgram.of(variant, module, name -> kernel.entry().name());
  }

  private long addressOf(Table table) {
    return traced.buffers().get(program.variant().buffers().size() + table.ordinal()).base();
  }

  private ByteBuffer read(Table table) {
    return read(program.variant().buffers().size() + table.ordinal());
  }

  private int[] words(Table table) {
    ByteBuffer bytes = read(table);
    int[] words = new int[bytes.remaining() / 4];
    bytes.asIntBuffer().get(words);
    return words;
  }

  private static Fill bytes(byte[] bytes) {
    return new Fill.Values(
        IntStream.range(0, bytes.length).mapToObj(i -> bytes[i] & 0xffL).toList());
  }

  private static Allocation allocation(String name, ElementType type, long count, Fill fill) {
    return new Allocation(name, type, count, fill, Buffer.Memory.DEVICE, false, null);
  }

  /** Wants no block, but has all of them run. */
  record Unrecorded() implements Recording {
    @Override
    public List<BlockRange> ranges() {
      return List.of();
    }

    @Override
    public Part nextPart() {
      throw new AssertionError("no block is wanted");
    }
  }
}
