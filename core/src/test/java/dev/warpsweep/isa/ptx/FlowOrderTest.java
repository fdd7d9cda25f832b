package dev.warpsweep.isa.ptx;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class FlowOrderTest {
  @Test
  void anExitComesAfterItsLoopWhereverTheTextHasIt() {
    // 0 enters the loop at 3, whose body is 2 and the inner loop 4. Node 1 is the exit.
    FlowOrder flow = FlowOrder.of(new int[][] {{3}, {}, {4}, {1, 2}, {4, 3}});
    assertThat(IntStream.range(0, 5).map(flow::nodeAt)).containsExactly(0, 3, 2, 4, 1);
    assertThat(IntStream.range(0, 5).map(flow::loopOf))
        .containsExactly(FlowOrder.NO_LOOP, FlowOrder.NO_LOOP, 3, 3, 4);
    assertThat(flow.outerLoop(4)).isEqualTo(3);
  }

  @Test
  void inAnyGraphAnEdgeLeadsForwardOrBackToTheHeaderOfALoopThatHoldsIt() {
    SplittableRandom random = new SplittableRandom(1);
    for (int trial = 0; trial < 300; trial++) {
      int[][] successors = new int[12][];
      Arrays.setAll(successors, node -> random.ints(random.nextInt(3), 0, 12).toArray());
      FlowOrder flow = FlowOrder.of(successors);
      assertThat(IntStream.range(0, 12).map(flow::rank)).doesNotHaveDuplicates();
      for (int from = 0; from < 12; from++) {
        for (int to : successors[from]) {
          assertThat(flow.rank(to) > flow.rank(from) || flow.inLoop(from, to)).isTrue();
        }
      }
    }
  }
}
