package dev.warpsweep.capture.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.workload.Fill;
import org.junit.jupiter.api.Test;

class ControlFlowTest {
  @Test
  void lanesThatLeaveALoopEarlyWaitForTheRest() {
    String body =
        """
        mov.b32 r3, id; bra test;
        done: st.u32 [mine], r3; ret;
        step: ld.u32 r4, [in]; sub.s32 r3, r3, 1;
        test: setp.gt.s32 p1, r3, 0; @p1 bra step; bra done;
        """;
    assertThat(Runs.sliced(Runs.program(body, 1, 3)).log)
        .containsExactly("1 6 0 0", "1 4 0", "0 7 2097152 2097156 2097160");
  }

  @Test
  void lanesStartEachIterationTogetherWhicheverEdgeTheyCameBy() {
    String body =
        """
        mov.b32 r3, 0; mov.b32 r0, 0;
        top: activemask.b32 r4; add.s32 r0, r0, r4; add.s32 r3, r3, 1;
        setp.eq.s32 p1, r3, 2; @p1 bra done;
        setp.eq.s32 p2, id, 0; @p2 bra top;
        add.s32 r5, r5, 1; bra top;
        done: st.u32 [mine], r0;
        """;
    assertThat(Runs.inFull(Runs.program(body, 1, 2)).out(2)).containsExactly(6, 6);
  }

  @Test
  void aBranchTableSendsEachLaneItsOwnWay() {
    String body =
        """
        table: .branchtargets a, b, a;
        brx.idx id, table;
        a: mov.b32 r0, 10; bra done;
        b: mov.b32 r0, 20;
        done: st.u32 [mine], r0;
        """;
    assertThat(Runs.inFull(Runs.program(body, 1, 3)).out(3)).containsExactly(10, 20, 10);
  }

  @Test
  void aBarrierWaitsForAllWarpsButNotForThreadsThatHaveLeft() {
    String body =
        """
        .shared .b32 cells[128];
        setp.ge.u32 p1, id, 40; @p1 bra gone;
        shl.b32 r3, id, 2; st.shared.u32 [r3], id;
        bar.sync 0;
        sub.s32 r3, 156, r3; ld.shared.u32 r0, [r3]; st.u32 [mine], r0; ld.shared.u32 r1, [cells];
        gone: ret;
        """;
    assertThat(Runs.inFull(Runs.program(body, 1, 128)).out(41))
        .startsWith(39, 38)
        .endsWith(1, 0, 0);
  }

  @Test
  void aProducerThatOnlyArrivesReleasesItsConsumer() {
    String body =
        """
        setp.lt.u32 p1, id, 32; @p1 bra consume;
        st.u32 [in], 77; bar.arrive 1, 64; ret;
        consume: bar.sync 1, 64; ld.u32 r0, [in]; st.u32 [mine], r0;
        """;
    assertThat(Runs.inFull(Runs.program(body, 1, 64)).out(1)).containsExactly(77);
  }

  @Test
  void lanesAndWarpsTakeALockInTurn() {
    String body =
        """
        wait: atom.cas.b32 r3, [out+4], 0, 1; setp.ne.s32 p1, r3, 0; @p1 bra wait;
        ld.volatile.u32 r4, [out]; add.s32 r4, r4, 1; st.volatile.u32 [out], r4;
        atom.exch.b32 r3, [out+4], 0;
        """;
    assertThat(Runs.inFull(Runs.program(body, 2, 48)).out(2)).containsExactly(96, 0);
  }

  @Test
  void aWarpThatPollsAFlagLetsALaterWarpSetIt() {
    String body =
        """
        setp.ge.u32 p1, id, 32; @p1 st.volatile.u32 [out+400], 5;
        wait: ld.volatile.u32 r0, [out+400]; setp.eq.s32 p2, r0, 0; @p2 bra wait;
        st.u32 [mine], r0;
        """;
    assertThat(Runs.inFull(Runs.program(body, 1, 64)).out(64)).containsOnly(5);
  }

  @Test
  void eachRecursiveCallHasItsOwnRegistersAndAFrameAboveItsCaller() {
    String sum =
        """
        .func (.reg .b32 total) sum(.reg .b32 n) {
          .local .align 4 .b8 kept[4]; .reg .pred p; .reg .b32 less, back;
          mov.b32 total, 0; setp.eq.s32 p, n, 0; @p ret;
          st.local.u32 [kept], n; sub.s32 less, n, 1;
          call (total), sum, (less);
          ld.local.u32 back, [kept]; add.s32 total, total, back; add.s32 total, total, n;
        }
        """;
    String ptx = Runs.kernel(sum, "call (r0), sum, (id); st.u32 [mine], r0;");
    Runs runs = Runs.inFull(Runs.program(ptx, 1, 3, new Fill.Zeros(), 4));
    assertThat(runs.out(3)).containsExactly(0, 2, 6);
    assertThat(runs.log).startsWith("1 6 0 0", "1 4 16", "2 4 16", "2 6 0 0");
  }
}
