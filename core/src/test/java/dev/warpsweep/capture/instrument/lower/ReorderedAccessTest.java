package dev.warpsweep.capture.instrument.lower;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.capture.Compiled;
import dev.warpsweep.capture.FeatureKernels;
import dev.warpsweep.capture.Workloads;
import dev.warpsweep.capture.cpu.CpuBackend;
import dev.warpsweep.capture.instrument.LoweredRecording;
import dev.warpsweep.capture.instrument.PtxProgram;
import dev.warpsweep.capture.program.BlockRange;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.trace.Buffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The assembler predicates, unrolls, and moves accesses past branches. None may be lost for that.
 */
class ReorderedAccessTest {
  private static final int KERNELS = 40;
  private static final List<BlockRange> GRID = List.of(new BlockRange(0, 12));

  @TempDir Path folder;

  @Test
  void randomKernelsTouchTheSameAddressesInMachineCodeAsInPtx() {
    List<String> names = IntStream.range(0, KERNELS).mapToObj(seed -> "k" + seed).toList();
    Workloads workloads = new Workloads(folder);
    workloads.write(
        "k.cu",
        IntStream.range(0, KERNELS)
            .mapToObj(seed -> new Writer(seed).kernel(names.get(seed)))
            .collect(Collectors.joining()));
    assertNoneLost(workloads, names, "k.cu");
  }

  @Test
  void anUnrolledLoopWhoseGuardsBecomeBranchesKeepsEveryLoad() {
    Workloads workloads = new Workloads(folder);
    workloads.write(
        "k.ptx",
        """
        .version 8.0
        .target sm_90
        .address_size 64
        .visible .entry k(.param .u64 IN, .param .u64 OUT, .param .u32 TRIPS) {
          .reg .pred more, mine;
          .reg .f32 sum, value, scale;
          .reg .u32 lane, trip, trips, both;
          .reg .u64 in, out;
          ld.param.u64 in, [IN];
          ld.param.u64 out, [OUT];
          ld.param.u32 trips, [TRIPS];
          mov.u32 lane, %tid.x;
          mad.wide.u32 in, lane, 4, in;
          mad.wide.u32 out, lane, 4, out;
          cvt.rn.f32.u32 scale, lane;
          mov.f32 sum, scale;
          mov.u32 trip, 0;
        LOOP:
          add.u32 both, trip, lane;
          setp.lt.u32 mine, both, 20;
          mov.f32 value, 0.0;
          @mine ld.global.f32 value, [in];
          add.f32 sum, sum, value;
          div.full.f32 value, sum, scale;
          div.full.f32 value, scale, value;
          @mine red.global.add.f32 [out], value;
          add.u64 in, in, 256;
          add.u64 out, out, 256;
          add.u32 trip, trip, 1;
          setp.lt.u32 more, trip, trips;
          @more bra LOOP;
          setp.lt.u32 mine, lane, 40;
          @mine st.global.f32 [out], sum;
          ret;
        }
        """);
    assertNoneLost(workloads, List.of("k"), "k.ptx");
  }

  private static void assertNoneLost(Workloads workloads, List<String> names, String source) {
    for (Compiled compiled :
        workloads.compile(
            """
            kernel: %s
            source: %s
            grid: 12
            block: 32
            args:
              - {name: in, type: float32, count: 1000000}
              - {name: out, type: float32, count: 1000000}
              - {name: trips, type: int32, value: 7}
            """
                .formatted(names, source))) {
      Compiled.Ready ready = (Compiled.Ready) compiled;
      PtxProgram program = FeatureKernels.ptx(ready);
      assertThat(inMachineCode(program, ready.binary().code().listing()))
          .as(ready.variant().name())
          .isEqualTo(inPtx(program));
    }
  }

  private static List<Long> inPtx(PtxProgram program) {
    List<String> requests = new ArrayList<>();
    new CpuBackend()
        .load(program)
        .run(0, new RawRecording(program.kernels().get(0), GRID, requests::add));
    return requests.stream()
        .flatMap(request -> Stream.of(request.split(" ")).skip(2))
        .map(Long::valueOf)
        .sorted()
        .toList();
  }

  private static List<Long> inMachineCode(PtxProgram program, String listing) {
    Kernel kernel = program.kernels().get(0);
    Lowering lowering = Lowering.of(kernel, listing);
    List<Long> addresses = new ArrayList<>();
    LoweredRecording.Sink sink =
        chunk ->
            () -> {
              for (int warp = 0; warp < chunk.blocks(); warp++) {
                chunk.visit(
                    chunk.firstBlock() + warp,
                    0,
                    (site, pattern, base) ->
                        IntStream.range(0, pattern.activeLanes())
                            .forEach(
                                rank ->
                                    addresses.add(
                                        base - Buffer.FIRST_BASE + pattern.offsetOfRank(rank))));
              }
            };
    new CpuBackend().load(program).run(0, new LoweredRecording(lowering, 1, GRID, sink));
    return addresses.stream().sorted().toList();
  }

  /** Writes guarded loads, stores and loops. No two share an address, which would save a load. */
  private static final class Writer {
    private static final List<String> GUARDS =
        List.of("x >= 3", "y > 0", "y < 2 * trips", "(x & 2) == 0", "x < 3 * trips && y > 1");
    private static final List<String> TRIPS = List.of("3", "trips", "x % 7");

    private final SplittableRandom random;
    private int accesses;

    Writer(long seed) {
      random = new SplittableRandom(seed);
    }

    String kernel(String name) {
      return """
      extern "C" __global__ void %s(const float* __restrict__ in, float* __restrict__ out, int trips) {
        int i = blockIdx.x * 32 + threadIdx.x, x = i %% 24, y = i / 24;
        float s = 0;
        %s
        out[i] = s;
      }
      """
          .formatted(name, statements(5, 0, "i"));
    }

    private String statements(int count, int depth, String index) {
      return Stream.generate(() -> statement(depth, index))
          .limit(count)
          .collect(Collectors.joining("\n"));
    }

    private String statement(int depth, String index) {
      int kind = random.nextInt(depth < 2 ? 12 : 5);
      if (kind < 5) {
        String element = "[%s + %d]".formatted(index, ++accesses * 8192);
        return kind == 0 ? "out" + element + " = s;" : "s = fmaxf(s, in" + element + ");";
      } else if (kind < 11) {
        return "if (%s) { %s }".formatted(pick(GUARDS), statements(1 + kind % 2, depth + 1, index));
      }
      String counter = "k" + depth;
      return "for (int %1$s = 0; %1$s < %2$s; %1$s++) { %3$s }"
          .formatted(
              counter,
              pick(TRIPS),
              statements(2, depth + 1, "%s + %s * %d".formatted(index, counter, 512 >> 3 * depth)));
    }

    private String pick(List<String> choices) {
      return choices.get(random.nextInt(choices.size()));
    }
  }
}
