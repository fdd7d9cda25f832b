package dev.warpsweep.trace.edit;

import static dev.warpsweep.trace.store.FoldedTraces.loop;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Trace;
import dev.warpsweep.trace.WarpCursor;
import dev.warpsweep.trace.store.FoldedTraces;
import dev.warpsweep.trace.store.SampleTraces;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class EditedTraceTest {
  /** Not affine, so it gives a wrong address if it is applied to one trip for all. */
  private static int padded(Site site, int mask, long[] lanes) {
    Arrays.setAll(lanes, lane -> lanes[lane] + 4 * (lanes[lane] / 1024 % 7));
    return mask & 0xffff;
  }

  private static boolean stores(Site site) {
    return site.access().writes();
  }

  @Test
  void editingFoldedLoopsAndRunsIsEditingEachRequest() {
    EditedTrace.Edit oneByOne = EditedTrace.Edit.remembering(EditedTraceTest::padded);
    for (int seed = 0; seed < 200; seed++) {
      EditedTrace folded = EditedTrace.of(FoldedTraces.randomRuns(seed, true), 0);
      EditedTrace single = EditedTrace.of(FoldedTraces.randomRuns(seed, false), 0);
      assertThat(
              SampleTraces.events(
                  folded.requests(EditedTraceTest::stores, () -> EditedTraceTest::padded)))
          .isEqualTo(SampleTraces.events(single.requests(EditedTraceTest::stores, () -> oneByOne)));
      assertThat(SampleTraces.events(folded.without(EditedTraceTest::stores)))
          .isEqualTo(
              SampleTraces.events(single).stream().filter(e -> !e.startsWith("site 1")).toList());
    }
  }

  @Test
  void requestsThatDoNotMoveAreEditedOnceForAllTripsAndBlocks() {
    Dim3 grid = new Dim3(1 << 20, 1, 1);
    Trace trace =
        FoldedTraces.of(
            grid,
            builder ->
                builder.addBlocks(
                    0,
                    grid.count(),
                    FoldedTraces.template(
                        List.of(loop(1024, 1 << 30, 0), loop(0, 1, 0)), grid, 0, 0, 0, 0)));
    Chunk edited =
        EditedTrace.of(trace, 0)
            .requests(EditedTraceTest::stores, () -> EditedTraceTest::padded)
            .chunks(0)
            .next();
    assertThat(edited.requests()).isEqualTo(trace.chunks(0).next().requests());
    WarpCursor cursor = edited.cursor(grid.count() - 1, 0);
    assertThat(cursor.nextStep() && cursor.nextStep()).isTrue();
    assertThat(cursor.pattern(1).activeLanes()).isEqualTo(16);
    assertThat(cursor.base(1) - cursor.base(0)).isEqualTo(4 * (cursor.base(0) / 1024 % 7));
  }
}
