package dev.warpsweep.capture.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpsweep.capture.instrument.PtxProgram;
import dev.warpsweep.capture.program.BlockRange;
import dev.warpsweep.workload.Allocation;
import dev.warpsweep.workload.Fill;
import java.io.UncheckedIOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class SliceTest {
  private static final String FOLLOW =
      "ld.global.u32 r3, [in]; mad.wide.u32 d1, r3, 4, in; ld.global.u32 r4, [d1];\n";

  @Test
  void resultsThatSteerNothingAreNotComputed() {
    Runs runs =
        Runs.sliced(
            Runs.program(FOLLOW + "vadd.s32.s32.s32 r5, r4, 1; st.global.u32 [mine], r5;", 1, 1));
    assertThat(runs.log).containsExactly("0 1 0", "1 1 0", "2 1 2097152");
    assertThat(runs.out(1)).containsExactly(0);
  }

  @Test
  void anUnknownInstructionThatSteersAnAddressIsRefusedByName() {
    PtxProgram program =
        Runs.program(
            "vadd.s32.s32.s32 r3, id, 1; mad.wide.u32 d1, r3, 4, in; ld.u32 r4, [d1];", 1, 1);
    assertThatThrownBy(() -> Runs.sliced(program))
        .hasMessageStartingWith("k.ptx:8: vadd.s32.s32.s32 steers an address");
  }

  @Test
  void aBufferThatSteersNothingIsNeverFilled() {
    Fill missing = new Fill.File("no-such-file", 0, "");
    String copy = Runs.kernel("", "ld.global.u32 r3, [in]; st.global.u32 [mine], r3;");
    assertThat(Runs.sliced(Runs.program(copy, 1, 1, missing, 4)).log).hasSize(2);
    assertThatThrownBy(() -> Runs.inFull(Runs.program(copy, 1, 1, missing, 4)))
        .isInstanceOf(UncheckedIOException.class);
  }

  @Test
  void anIndexThatGoesThroughSharedMemoryKeepsItsStore() {
    String body =
        ".shared .b32 cell; st.shared.u32 [cell], 6; ld.shared.u32 r3, [cell]; mad.wide.u32 d1, r3, 4, in; ld.u32 r4, [d1];";
    assertThat(Runs.sliced(Runs.program(body, 1, 1)).log).endsWith("2 1 24");
  }

  @Test
  void aStoreThroughAPointerThatWasItselfStoredIsKept() {
    String body =
        "st.global.u64 [out], in; ld.global.u64 d2, [out]; add.s64 d3, d2, 0; st.global.u32 [d3], 9;\n"
            + FOLLOW;
    assertThat(Runs.sliced(Runs.program(body, 1, 1)).log).endsWith("4 1 36");
  }

  @Test
  void blocksOutsideTheSampleRunIfTheyHandOutWork() {
    String body = "atom.global.add.u32 r3, [out], 1; mad.wide.u32 d1, r3, 4, in; ld.u32 r4, [d1];";
    Runs runs = new Runs(new CpuBackend(), Runs.program(body, 9, 1), all -> new BlockRange(5, 6));
    assertThat(runs.log).endsWith("1 1 20");
  }

  @Test
  void aLaunchRunsInFullIfALaterOneIsSteeredByItsOutput() {
    String ptx = Runs.kernel("", FOLLOW + "red.global.add.u32 [out], 1;");
    List<Allocation> buffers = Runs.program("", 1, 1).variant().buffers();
    PtxProgram program =
        Runs.program(ptx, buffers, List.of(Runs.call(7, 1, 1, 0), Runs.call(1, 1, 0, 1)));
    Runs runs = new Runs(new CpuBackend(), program, all -> new BlockRange(0, 1));
    assertThat(runs.log).hasSize(6).contains("1 1 28");
  }
}
