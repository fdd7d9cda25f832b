package dev.warpsweep.capture.instrument.lower;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.capture.Capture;
import dev.warpsweep.capture.Sampling;
import dev.warpsweep.capture.Workloads;
import dev.warpsweep.capture.cpu.CpuBackend;
import dev.warpsweep.capture.instrument.LoweredBackend;
import dev.warpsweep.trace.Trace;
import dev.warpsweep.trace.store.StoredTrace;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The counts are those that Nsight Compute gives for each instruction on an H100. */
class RoundsTest {
  private static final String GROUP =
      "unsigned group = 255u << (threadIdx.x % 32 - threadIdx.x % 8);\n";

  @TempDir Path folder;
  private Trace trace;

  @Test
  void eachGroupVotesAlone() {
    capture(GROUP + "data[threadIdx.x] = __ballot_sync(group, data[threadIdx.x] & 1);");

    assertThat(masksOf("VOTE.")).containsExactly(0xff, 0xff00, 0xff0000, 0xff000000);
    assertThat(masksOf("STG")).containsExactly(-1);
  }

  @Test
  void aLoopTakesItsDivergentBranchOnlyWhileSeveralGroupsAreInIt() {
    capture(
        GROUP
            + """
            for (int at = threadIdx.x;; at = (at + 8) % 64) {
              unsigned stops = __ballot_sync(group, data[at] > 23) & group;
              if (stops) {
                if (threadIdx.x == __ffs(stops) - 1) data[64 + threadIdx.x] = at;
                return;
              }
            }
            """);

    assertThat(masksOf("VOTE.")).hasSize(4 + 3 + 2 + 1);
    assertThat(masksOf("ENDCOLLECTIVE")).hasSize(4 + 3 + 2);
  }

  @Test
  void aMatchHasOneLaneForEachValue() {
    capture("data[threadIdx.x] = __match_any_sync(~0u, data[threadIdx.x] / 12);");

    assertThat(masksOf("MATCH")).containsExactly(1 | 1 << 12 | 1 << 24);
  }

  @Test
  void groupsShuffleTogether() {
    capture(GROUP + "data[threadIdx.x] = __shfl_xor_sync(group, data[threadIdx.x], 1);");

    assertThat(masksOf("SHFL")).containsExactly(-1);
  }

  private void capture(String body) {
    Capture.run(
        new Workloads(folder)
            .ready(
                "__global__ void k(int* data) {" + body + "}",
                "kernel: k\ngrid: 1\nblock: 32\nargs: [{name: data, type: int32, count: 128, fill: iota}]"),
        new LoweredBackend(new CpuBackend()),
        Sampling.EXACT,
        folder.resolve("trace"));
    trace = StoredTrace.open(folder.resolve("trace"));
  }

  private List<Integer> masksOf(String opcode) {
    return Steps.of(trace).stream()
        .filter(
            step ->
                trace.code(0).stretches().get(step.stretch()).stream()
                    .anyMatch(instruction -> instruction.opcode().startsWith(opcode)))
        .map(Steps.Step::mask)
        .toList();
  }
}
