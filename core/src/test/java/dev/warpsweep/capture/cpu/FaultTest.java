package dev.warpsweep.capture.cpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpsweep.capture.instrument.PtxProgram;
import dev.warpsweep.capture.program.KernelFault;
import dev.warpsweep.workload.Fill;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** None of these kernels' values steers anything, so the checks do not depend on the slice. */
class FaultTest {
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '"',
      textBlock =
          """
          mad.wide.u32 d1, id, 4, in; ld.global.u32 r3, [d1+3800]   => thread (10,0,0) of block (1,0,0) reads 4 bytes out of bounds, at byte 4096 of 'in' (4096 bytes)
          st.global.u32 [mine+-4], 0                                => thread (0,0,0) of block (0,0,0) writes 4 bytes out of bounds, at byte -4 of 'out'
          ld.global.v2.u32 {r3, r4}, [mine]                         => thread (1,0,0) of block (0,0,0) reads 8 bytes at a misaligned address, byte 4 of 'out'
          mov.b64 d1, 0; ld.u32 r3, [d1]                            => at address 0x0, which is near no buffer
          .shared .b8 s[40]; mov.u32 r3, s; add.u32 r3, r3, id; st.shared.u8 [r3], 0 => thread (40,0,0) of block (0,0,0) writes 1 byte out of bounds, at byte 40 of shared memory
          .local .b32 a[4]; ld.local.u32 r3, [a+16]                 => at byte 16 of local memory
          setp.eq.u32 p1, id, 70; @p1 trap                          => thread (6,0,0) of block (1,0,0) stops the kernel with a trap
          shr.u32 r3, id, 5; bar.sync r3                            => thread (0,0,0) of block (0,0,0) is in a deadlock: it waits at a barrier
          w: ld.volatile.u32 r3, [out]; setp.eq.u32 p1, r3, 0; @p1 bra w => is in a deadlock: it waits for a value
          again: bra again                                          => has passed the limit of 1000 basic blocks and requests
          again: not.b32 r3, r3; not.b32 r3, r3; not.b32 r3, r3; bra again => has passed the limit of 3000 warp instructions
          tex.1d.v4.f32.s32 {r3, r4, r5, r6}, [in, {id}]            => uses a handle that is no texture
          """)
  void aFaultNamesItsLineThreadBlockAndPlace(String code, String message) {
    PtxProgram program = Runs.program(code + ";", 2, 64);
    assertThatThrownBy(
            () ->
                new Runs(
                    new CpuBackend(false, new Limits(3000, 1000, 1 << 20)), program, all -> all))
        .isInstanceOf(KernelFault.class)
        .hasMessageStartingWith("k.ptx:8: thread")
        .hasMessageContaining(message);
  }

  @Test
  void aLaneThatIsGuardedOffOrCopiesNothingMayPointAnywhere() {
    String body =
        """
        .shared .align 16 .b8 s[16];
        setp.eq.u32 p1, id, 0; selp.b64 d1, in, 0, p1; @p1 ld.global.u32 r3, [d1];
        selp.b32 r4, 16, 0, p1; cp.async.cg.shared.global [s], [d1], 16, r4;
        """;
    assertThat(Runs.sliced(Runs.program(body, 1, 2)).log)
        .containsExactly("0 1 0", "1 1 0", "2 3 0 0");
  }

  @Test
  void aShuffleMayNameLanesThatOnlyExitButNotLanesOnAnotherPath() {
    String first =
        "setp.lt.u32 p1, id, 8; @p1 bra other; shfl.sync.idx.b32 r0, id, 9, 31, -1; st.u32 [mine], r0; ret; other:";
    assertThat(Runs.inFull(Runs.program(first + " ret;", 1, 32)).out(9)).endsWith(0, 9);
    PtxProgram paired =
        Runs.program(first + " shfl.sync.idx.b32 r0, id, 9, 31, -1; st.u32 [mine], r0;", 1, 32);
    assertThatThrownBy(() -> Runs.inFull(paired))
        .hasMessageContaining("with lanes that are on another path");
  }

  @Test
  void buffersLargerThanMemoryCanBeReadButNotWritten() {
    CpuBackend small = new CpuBackend(true, new Limits(3000, 1000, 4 * GlobalMemory.PAGE_BYTES));
    String far = "mad.wide.u32 d1, id, 65536, in; ";
    String reads =
        Runs.kernel("", far + "st.u32 [mine], 1; ld.u32 r3, [d1]; red.add.u32 [mine], r3;");
    Runs runs = new Runs(small, Runs.program(reads, 1, 16, new Fill.Iota(1), 1 << 20), all -> all);
    assertThat(runs.out(16)).startsWith(1, 16385).endsWith(15 * 16384 + 1);
    PtxProgram writes =
        Runs.program(Runs.kernel("", far + "st.u32 [d1], 1;"), 1, 16, new Fill.Zeros(), 1 << 20);
    assertThatThrownBy(() -> new Runs(small, writes, all -> all))
        .hasMessageContaining("give Java a larger heap");
  }

  @Test
  void endlessRecursionOverflowsTheStack() {
    String ptx = Runs.kernel(".func down() { call down; }\n", "call down;");
    assertThatThrownBy(() -> Runs.sliced(Runs.program(ptx, 1, 1, new Fill.Zeros(), 4)))
        .hasMessageContaining("k.ptx:4: thread (0,0,0) of block (0,0,0) overflows its stack");
  }
}
