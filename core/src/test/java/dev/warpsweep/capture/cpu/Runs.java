package dev.warpsweep.capture.cpu;

import dev.warpsweep.capture.instrument.PtxProgram;
import dev.warpsweep.capture.instrument.lower.RawRecording;
import dev.warpsweep.capture.program.BlockRange;
import dev.warpsweep.isa.ptx.PtxModule;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.workload.Allocation;
import dev.warpsweep.workload.Argument;
import dev.warpsweep.workload.ElementType;
import dev.warpsweep.workload.Fill;
import dev.warpsweep.workload.KernelCall;
import dev.warpsweep.workload.Variant;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Runs small kernels, and keeps what they logged and wrote. */
final class Runs {
  static final String HEADER = ".version 8.0\n.target sm_90\n.address_size 64\n";

  private final CpuExecution execution;
  final List<String> log = new ArrayList<>();

  /** Runs every launch, and records the blocks that {@code sample} keeps of each grid. */
  Runs(CpuBackend backend, PtxProgram program, UnaryOperator<BlockRange> sample) {
    execution = backend.load(program);
    for (int launch = 0; launch < program.kernels().size(); launch++) {
      KernelCall call = program.variant().launches().get(launch);
      BlockRange range = sample.apply(new BlockRange(0, call.grid().count()));
      execution.run(
          launch, new RawRecording(program.kernels().get(launch), List.of(range), log::add));
    }
  }

  static Runs inFull(PtxProgram program) {
    return new Runs(CpuBackend.computingOutputs(), program, all -> all);
  }

  static Runs sliced(PtxProgram program) {
    return new Runs(new CpuBackend(), program, all -> all);
  }

  /**
   * A kernel {@code k} over the buffers {@code in} and {@code out}, which has the addresses of
   * those in registers of their names, and the thread's index in the grid in {@code id}.
   */
  static String kernel(String functions, String body) {
    return HEADER
        + functions
        + """
        .entry k(.param .u64 first, .param .u64 second) {
        .reg .pred p<4>; .reg .b16 h<8>; .reg .b32 r<16>, id; .reg .b64 d<8>, in, out, mine;
        ld.param.u64 in, [first]; ld.param.u64 out, [second];
        mov.u32 id, %tid.x; mov.u32 r1, %ctaid.x; mov.u32 r2, %ntid.x; mad.lo.u32 id, r1, r2, id; mad.wide.u32 mine, id, 4, out;
        """
        + body
        + "\n}\n";
  }

  /** Binds such a kernel to {@code in} and an {@code out} of 4096 zeroed ints. */
  static PtxProgram program(String ptx, int blocks, int threads, Fill in, int inBytes) {
    List<Allocation> buffers =
        List.of(
            new Allocation(
                "in", ElementType.INT32, inBytes / 4, in, Buffer.Memory.DEVICE, false, null),
            new Allocation(
                "out",
                ElementType.INT32,
                4096,
                new Fill.Zeros(),
                Buffer.Memory.DEVICE,
                false,
                null));
    return program(ptx, buffers, List.of(call(blocks, threads, 0, 1)));
  }

  static PtxProgram program(String body, int blocks, int threads) {
    return program(kernel("", body), blocks, threads, new Fill.Iota(1), 4096);
  }

  static PtxProgram program(String ptx, List<Allocation> buffers, List<KernelCall> launches) {
    Variant.Source source = new Variant.Source("k.ptx", Map.of(), List.of(), List.of(), 0);
    Variant variant =
        new Variant(
            "w", "default", Map.of(), List.of(), List.of(), "w", source, buffers, List.of(),
            launches);
    return PtxProgram.of(variant, PtxModule.parse(ptx, "k.ptx"), name -> name);
  }

  static KernelCall call(int blocks, int threads, int... buffers) {
    List<Argument> arguments =
        Arrays.stream(buffers)
            .mapToObj(buffer -> new Argument("a", 8, List.of(new Argument.Reference(0, buffer))))
            .toList();
    return new KernelCall(
        "k", new Dim3(blocks, 1, 1), new Dim3(threads, 1, 1), 0, Launch.DRIVER_CHOOSES, arguments);
  }

  ByteBuffer bytes(int buffer) {
    return execution.read(buffer);
  }

  int[] ints(int buffer, int count) {
    int[] values = new int[count];
    bytes(buffer).asIntBuffer().get(values);
    return values;
  }

  float[] floats(int buffer, int count) {
    float[] values = new float[count];
    bytes(buffer).asFloatBuffer().get(values);
    return values;
  }

  int[] out(int count) {
    return ints(1, count);
  }
}
