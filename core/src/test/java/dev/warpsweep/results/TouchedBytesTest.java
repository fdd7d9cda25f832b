package dev.warpsweep.results;

import static dev.warpsweep.trace.store.FoldedTraces.loop;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.trace.Dim3;
import dev.warpsweep.trace.Trace;
import dev.warpsweep.trace.store.FoldedTraces;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TouchedBytesTest {
  private static long written(Trace trace) {
    TouchedBytes bytes = TouchedBytes.written(trace);
    trace.chunks(0).forEachRemaining(bytes::add);
    return bytes.endLaunch(0)[0].bytes();
  }

  @Test
  void foldedStoresCoverWhatTheyDoOneByOne() {
    for (int seed = 0; seed < 200; seed++) {
      Trace trace = FoldedTraces.randomRuns(seed, true);
      Set<Long> words = new HashSet<>();
      trace
          .chunks(0)
          .next()
          .visit(
              (site, pattern, base) -> {
                for (int rank = 0; site == 1 && rank < pattern.activeLanes(); rank++) {
                  words.add(base + pattern.offsetOfRank(rank));
                }
              });
      assertThat(written(trace)).isEqualTo(4L * words.size());
    }
  }

  @Test
  void tripsAndBlocksThatLeaveNoGapsAreNotFollowed() {
    Dim3 grid = new Dim3(1 << 10, 1 << 15, 1);
    Trace trace =
        FoldedTraces.of(
            grid,
            builder ->
                builder.addBlocks(
                    0,
                    grid.count(),
                    FoldedTraces.template(
                        List.of(loop(0, 1 << 10, 1 << 18), loop(128, 1 << 10, 1 << 18)),
                        grid,
                        0,
                        256,
                        0,
                        0)));
    assertThat(written(trace)).isEqualTo(1 << 28);
  }
}
