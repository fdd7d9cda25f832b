package dev.warpsweep.capture.execute;

import dev.warpsweep.capture.program.Program;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/**
 * Small kernels in PTX, one to a line of {@code k.ptx} from line {@link #FIRST_LINE} on. Each has
 * the addresses {@code in} (1024 ints that count up) and {@code out} (4096 zeros), its thread's
 * index in the grid {@code id}, and the address of that element of {@code out}, {@code mine}.
 */
final class PtxKernels {
  static final int FIRST_LINE = 5;

  private static final String HEADER =
      """
      .version 8.0
      .target sm_75
      .address_size 64
      .const .b32 table[2]; .func (.reg .b32 sum) down(.reg .b32 n) { .local .b32 kept; .reg .pred p; .reg .b32 back; mov.b32 sum, 0; setp.eq.s32 p, n, 0; @p ret; st.local.u32 [kept], n; sub.s32 back, n, 1; call (sum), down, (back); ld.local.u32 back, [kept]; add.s32 sum, sum, back; }
      """;
  private static final String KERNEL =
      """
      .entry k%d(.param .u64 first, .param .u64 second) { \
      .reg .pred p<4>; .reg .b32 r<8>, id; .reg .b64 d<4>, in, out, mine; \
      ld.param.u64 in, [first]; ld.param.u64 out, [second]; mov.u32 id, %%tid.x; \
      mov.u32 r1, %%ctaid.x; mov.u32 r2, %%ntid.x; mad.lo.u32 id, r1, r2, id; \
      mad.wide.u32 mine, id, 4, out; %s; }
      """;

  /** {@code check} is given the program and the launch of the kernel, which has blocks of 64. */
  record Case(String name, int blocks, String body, Check check) {}

  interface Check {
    void run(Program program, int launch);
  }

  private PtxKernels() {}

  /** A test of each case for a target of each family. */
  static Stream<DynamicTest> tests(List<Case> cases) {
    StringBuilder ptx = new StringBuilder(HEADER);
    StringBuilder workload =
        new StringBuilder(
            """
            block: 64
            buffers:
              - {name: in, type: int32, count: 1024, fill: iota}
              - {name: out, type: int32, count: 4096}
            args: [in, out]
            launches:
            """);
    for (int at = 0; at < cases.size(); at++) {
      ptx.append(KERNEL.formatted(at, cases.get(at).body.strip().replace('\n', ' ')));
      workload.append("  - {kernel: k%d, grid: %d}\n".formatted(at, cases.get(at).blocks));
    }
    Path source = Sources.write("k.ptx", ptx.toString());
    return Stream.of("sm_75", "sm_90", "sm_120")
        .flatMap(
            target -> {
              Program program = Sources.program(source, workload.toString(), target);
              return IntStream.range(0, cases.size())
                  .mapToObj(
                      at ->
                          DynamicTest.dynamicTest(
                              "%s k%d: %s".formatted(target, at, cases.get(at).name),
                              () -> cases.get(at).check.run(program, at)));
            });
  }
}
