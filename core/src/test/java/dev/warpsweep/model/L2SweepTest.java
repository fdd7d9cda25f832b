package dev.warpsweep.model;

import static dev.warpsweep.model.Toy.DATA;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.trace.Space;
import dev.warpsweep.trace.Trace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class L2SweepTest {
  private static final List<Architecture> GPUS = new ArrayList<>();

  static {
    for (String size : List.of("0.0625", "0.5", "1", "2", "16")) {
      for (String ways : List.of("2", "16")) {
        for (String policy : List.of("lru", "random")) {
          GPUS.add(
              Toy.h100(
                  "sm.count=8",
                  "l2.left_dirty_kib=64",
                  "l2.size_mib=" + size,
                  "l2.ways=" + ways,
                  "l2.replacement=" + policy));
        }
      }
    }
  }

  @Test
  void cachesThatLoseNothingShareAReplayAndOthersGetTheirOwn() {
    assertThat(replays(copyWithStride(16), CacheState.COLD)).isBetween(6, GPUS.size() - 3);
    assertThat(replays(copyWithStride(16), CacheState.WARM)).isBetween(6, GPUS.size() - 3);
  }

  @Test
  void partlyWrittenSectorsAreNeverShared() {
    assertThat(replays(copyWithStride(32), CacheState.COLD)).isEqualTo(GPUS.size());
  }

  @Test
  void flushedCachesShareAReplayOnlyOfASingleLaunch() {
    assertThat(replays(copyWithStride(16), CacheState.FLUSHED)).isEqualTo(GPUS.size());
    Trace single =
        new Toy()
            .grid(128, 4)
            .load(Space.GLOBAL, 16, (warp, lane) -> DATA + 512 * warp + 16 * lane)
            .trace();
    assertThat(replays(single, CacheState.FLUSHED)).isBetween(6, GPUS.size() - 3);
  }

  private static Trace copyWithStride(int strideBytes) {
    return new Toy()
        .grid(128, 4)
        .launches(2)
        .load(Space.GLOBAL, 16, (warp, lane) -> DATA + 512 * warp + 16 * lane)
        .store(
            Space.GLOBAL, 16, (warp, lane) -> DATA + (1 << 24) + strideBytes * (32 * warp + lane))
        .trace();
  }

  /** Holds each result against a replay of its own, and returns how many replays the sweep took. */
  private static int replays(Trace trace, CacheState caches) {
    ReplayOptions options = new ReplayOptions(caches, 1, null);
    Set<List<LaunchResult>> distinct = Collections.newSetFromMap(new IdentityHashMap<>());
    List<Integer> heard = new ArrayList<>();
    L2Sweep.run(
        trace,
        GPUS,
        options,
        (results, index) -> {
          assertThat(text(results)).isEqualTo(text(Replay.run(trace, GPUS.get(index), options)));
          distinct.add(results);
          heard.add(index);
        },
        share -> {});
    assertThat(heard).hasSameSizeAs(GPUS).doesNotHaveDuplicates();
    return distinct.size();
  }

  private static List<String> text(List<LaunchResult> results) {
    return results.stream()
        .map(
            result ->
                result instanceof LaunchResult.Ran ran
                    ? ran.timeNs() + Arrays.toString(ran.total().values()) + ran.busyPct()
                    : result.toString())
        .toList();
  }
}
