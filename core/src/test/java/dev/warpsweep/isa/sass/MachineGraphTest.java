package dev.warpsweep.isa.sass;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpsweep.isa.sass.MachineBlock.Ending;
import org.junit.jupiter.api.Test;

class MachineGraphTest {
  private static MachineGraph graph(String lines) {
    return new MachineGraph(ListingTest.listing(lines.split("\\s*\\|\\s*")), "k");
  }

  @Test
  void aBlockEndsAtABranchOrBeforeItsTargetAndCodeThatNothingReachesIsLeftOut() {
    MachineGraph graph =
        graph("k: | NOP | @P1 EXIT | NOP | .L_1: | @P0 BRA `(.L_1) | EXIT | .L_2: | BRA `(.L_2)");

    assertThat(graph.successors()).isEqualTo(new int[][] {{1}, {2}, {3, 2}, {}});
    assertThat(graph.blocks())
        .extracting(MachineBlock::ending)
        .containsExactly(Ending.EXITS, Ending.CONTINUES, Ending.CONTINUES, Ending.EXITS);
  }

  @Test
  void theBranchForAWarpThatFailedToReconvergeIsNeverTaken() {
    MachineGraph graph = graph("k: | BRA.DIV UR4, `(.L_1) | NOP | EXIT | .L_1: | WARPSYNC | EXIT");

    assertThat(graph.blocks()).hasSize(1);
    assertThat(graph.blocks().get(0).operations()).hasSize(3);
  }

  @Test
  void aBranchTableLeadsToEachOfItsTargets() {
    MachineGraph graph =
        graph("k: | BRX R2 (*\"BRANCH_TARGETS .L_2,.L_1\"*) | .L_1: | EXIT | .L_2: | EXIT");

    assertThat(graph.successors()[0]).containsExactly(2, 1);
  }

  @Test
  void aCallComesBackAndTellsTheAssemblersLibraryFromTheUsersFunctions() {
    MachineGraph graph =
        graph(
            """
            k: | CALL.REL.NOINC `($k$f) | CALL.REL.NOINC `($__internal_0_$div) | EXIT |
            $k$f: | IADD3 R1, R1, -0x18, RZ | RET.REL.NODEC R20 `(k) |
            $__internal_0_$div: | @P0 BRA `(.L_1) | NOP | .L_1: | RET.REL.NODEC R2 `(k)\
            """);

    assertThat(graph.blocks().get(0).callees()).containsExactly(3);
    assertThat(graph.successors()[0]).containsExactly(1);
    assertThat(graph.frameBytes(3)).isEqualTo(24);
    assertThat(graph.isHelper(3)).isFalse();
    assertThat(graph.isHelper(6)).isTrue();
    assertThat(graph.usualPath(4)).containsExactly(4, 5, 6);
  }

  @Test
  void aBlockThatLanesCanGoAroundDominatesNoOther() {
    MachineGraph graph = graph("k: | @P0 BRA `(.L_1) | NOP | .L_1: | EXIT");

    assertThat(graph.dominates(0, 2)).isTrue();
    assertThat(graph.dominates(1, 2)).isFalse();
  }

  @Test
  void aBranchToNowhereIsRefusedByItsLabel() {
    assertThatThrownBy(() -> graph("k: | BRA `(.L_9)"))
        .hasMessage("the disassembly has no code at '.L_9'");
  }
}
