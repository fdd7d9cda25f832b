package dev.warpsweep.trace;

import static dev.warpsweep.trace.store.SampleTraces.instruction;
import static dev.warpsweep.trace.store.SampleTraces.site;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WarpRecorderTest {
  /** Stretch {@code s} has {@code s % 3} sites. */
  private static final Code CODE =
      new Code(
          IntStream.range(0, 8)
              .mapToObj(
                  stretch ->
                      Stream.generate(() -> site(Space.GLOBAL, Access.LOAD))
                          .limit(stretch % 3)
                          .toArray(Site[]::new))
              .map(sites -> List.of(instruction("LDG", sites)))
              .toList());

  private static final LanePattern ROW = pattern(4);
  private static final int MANY_RECORDERS = 1 << 20;

  private record Step(int stretch, int mask, List<LanePattern> patterns, List<Long> bases) {
    Step moved(long times, long[] strides) {
      List<Long> moved = new ArrayList<>();
      for (int index = 0; index < bases.size(); index++) {
        long stride =
            patterns.get(index).mask() == 0 ? 0 : strides[CODE.firstSite(stretch) + index];
        moved.add(bases.get(index) + times * stride);
      }
      return new Step(stretch, mask, patterns, moved);
    }
  }

  private WarpRecorder recorder = new WarpRecorder(CODE);
  private final List<Step> recorded = new ArrayList<>();

  private static LanePattern pattern(long stride) {
    return LanePattern.of(-1, LongStream.range(0, 32).map(lane -> lane * stride).toArray());
  }

  private void add(Step step) {
    recorded.add(step);
    recorder.step(step.stretch, step.mask);
    for (int index = 0; index < step.bases.size(); index++) {
      recorder.request(step.patterns.get(index), step.bases.get(index));
    }
  }

  private void add(int stretch, long... bases) {
    List<Long> all = LongStream.of(bases).boxed().toList();
    add(new Step(stretch, -1, all.stream().map(base -> ROW).toList(), all));
  }

  private void repeat(int steps, long trips, long[] strides) {
    List<Step> body = List.copyOf(recorded.subList(recorded.size() - steps, recorded.size()));
    for (long trip = 1; trip <= trips; trip++) {
      for (Step step : body) {
        recorded.add(step.moved(trip, strides));
      }
    }
    recorder.repeat(steps, trips, strides);
  }

  private static Step stepAt(WarpCursor cursor) {
    List<LanePattern> patterns = new ArrayList<>();
    List<Long> bases = new ArrayList<>();
    int stretch = cursor.stretch();
    for (int site = CODE.firstSite(stretch); site < CODE.firstSite(stretch + 1); site++) {
      patterns.add(cursor.pattern(site));
      bases.add(cursor.pattern(site).mask() == 0 ? 0 : cursor.base(site));
    }
    return new Step(stretch, cursor.mask(), patterns, bases);
  }

  /** Checks that the warp gives back what was recorded, in order and in its totals. */
  private RecordedWarp finish() {
    RecordedWarp warp = recorder.finish();
    List<Step> followed = new ArrayList<>();
    for (WarpCursor cursor = warp.cursor(); cursor.nextStep(); ) {
      followed.add(stepAt(cursor));
    }
    assertThat(followed.equals(recorded)).as("the steps come back as they were given").isTrue();
    long[] lanes = new long[CODE.stretches().size()];
    recorded.forEach(step -> lanes[step.stretch] += Integer.bitCount(step.mask));
    warp.script().forEachStep((s, mask, times) -> lanes[s] -= times * Integer.bitCount(mask));
    assertThat(lanes).containsOnly(0);
    assertThat(warp.script().instructions()).isEqualTo(recorded.size());
    assertThat(warp.script().requests())
        .isEqualTo(
            recorded.stream().flatMap(s -> s.patterns.stream()).filter(p -> p.mask() != 0).count());
    recorded.clear();
    return warp;
  }

  private static int storedSteps(RecordedWarp warp) {
    return Objects.requireNonNull(warp.script().whole()).route().steps();
  }

  @Test
  void whateverIsRecordedComesBackExactly() {
    int folded = 0;
    int paged = 0;
    WarpRecorder[] recorders = {new WarpRecorder(CODE), new WarpRecorder(CODE, MANY_RECORDERS)};
    for (int seed = 0; seed < Integer.getInteger("fuzz.rounds", 300); seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      recorder = recorders[seed % 2];
      while (recorded.size() < 5 * (seed % 300)) {
        for (Step step : randomSteps(random, random.nextInt(4))) {
          add(step);
          if (random.nextInt(seed % 3 == 0 ? 50 : 1000) == 0 && recorded.size() < 3000) {
            int steps = 1 + random.nextInt(Math.min(recorded.size(), 1 << random.nextInt(11)));
            repeat(steps, random.nextInt(4), randomStrides(random));
          }
        }
      }
      Script script = finish().script();
      paged += script.whole() == null ? 1 : 0;
      folded += script.route().loops().isEmpty() ? 0 : 1;
    }
    assertThat(folded).isGreaterThan(50);
    assertThat(paged).isGreaterThan(50);
  }

  private static long[] randomStrides(SplittableRandom random) {
    return random.longs(CODE.siteCount(), -1, 2).map(stride -> 128 * stride).toArray();
  }

  /** Loops in loops, some of whose trips are spoilt or cut short. */
  private static List<Step> randomSteps(SplittableRandom random, int depth) {
    if (depth == 0) {
      int stretch = random.nextInt(CODE.stretches().size());
      List<LanePattern> patterns =
          random
              .ints(CODE.siteCount(stretch), 0, 6)
              .mapToObj(kind -> kind == 0 ? LanePattern.EMPTY : pattern(4L * (kind / 4 + 1)))
              .toList();
      List<Long> bases =
          patterns.stream().map(p -> p.mask() == 0 ? 0 : 128 * random.nextLong(4)).toList();
      return List.of(new Step(stretch, random.nextInt(8) == 0 ? 7 : -1, patterns, bases));
    }
    List<Step> body = new ArrayList<>();
    for (int parts = 1 + random.nextInt(3); parts > 0; parts--) {
      body.addAll(randomSteps(random, random.nextInt(depth)));
    }
    long[] strides = randomStrides(random);
    List<Step> steps = new ArrayList<>();
    for (int trip = 0, trips = 1 + random.nextInt(8); trip < trips; trip++) {
      for (Step step : body) {
        steps.add(step.moved(random.nextInt(200) == 0 ? -1 : trip, strides));
      }
    }
    return steps.subList(0, steps.size() - random.nextInt(Math.min(3, steps.size())));
  }

  @Test
  void loopsInLoopsFoldToOneCopyOfEachStep() {
    add(0);
    for (long plane = 0; plane < 5; plane++) {
      add(1, plane << 20);
      for (long row = 0; row < 7; row++) {
        add(2, row << 10, 0);
        for (long column = 0; column < 9; column++) {
          add(4, (plane << 20) + (row << 10) + 4 * column);
        }
        add(6);
      }
      add(7, plane);
    }
    assertThat(storedSteps(finish())).isEqualTo(6);
  }

  @Test
  void aRingOfBuffersFoldsWhateverItsStagesAndPhase() {
    for (int stages = 2; stages <= 8; stages++) {
      for (int ahead = 0; ahead < stages; ahead++) {
        add(0);
        for (long trip = 0; trip < 500; trip++) {
          add(2, 128 * trip, 4096 * ((trip + ahead) % stages));
          add(4, 4096 * (trip % stages));
        }
        add(6);
        assertThat(storedSteps(finish())).isLessThanOrEqualTo(2 + 2 * 3 * stages);
      }
    }
  }

  @Test
  void tilesAtAnyAddressEachKeepOneCopyOfTheirInnerLoop() {
    SplittableRandom random = new SplittableRandom(0);
    for (int tile = 0; tile < 20; tile++) {
      long corner = random.nextLong(1 << 30);
      add(0);
      for (long trip = 0; trip < 256; trip++) {
        add(2, corner + 64 * trip, 4096 * (trip % 2));
      }
      add(4, corner);
    }
    assertThat(storedSteps(finish())).isEqualTo(20 * 4);
  }

  @Test
  void aJumpOverTripsJoinsTheTripsAroundItInOneLoop() {
    long[] strides = new long[CODE.siteCount()];
    strides[CODE.firstSite(1)] = 128;
    for (int before = 1; before < 6; before++) {
      add(0);
      for (long trip = 0; trip < before; trip++) {
        add(1, 128 * trip);
      }
      repeat(1, 99 - before, strides);
      add(1, 128 * 99);
      add(3);
      assertThat(finish().script().route().loops())
          .singleElement()
          .satisfies(loop -> assertThat(loop.trips()).isEqualTo(100));
    }
  }

  @Test
  void totalsAndSkippingDoNotFollowTheTrips() {
    long[] inner = new long[CODE.siteCount()];
    long[] outer = new long[CODE.siteCount()];
    int site = CODE.firstSite(1);
    inner[site] = 4;
    outer[site] = 1L << 32;
    add(0);
    add(1, 1000);
    recorder.repeat(1, (1 << 30) - 1, inner);
    recorder.repeat(1 + (1 << 30), 1023, outer);
    RecordedWarp warp = recorder.finish();
    assertThat(warp.script().requests()).isEqualTo(1L << 40);

    WarpCursor cursor = warp.cursor();
    assertThat(cursor.nextStep() && cursor.nextStep() && cursor.nextStep()).isTrue();
    assertThat(List.of(cursor.trip(0), cursor.trip(1), cursor.trips(1)))
        .containsExactly(1L, 0L, 1024L);
    cursor.skipTrips(1, 1023);
    cursor.skipTrips(0, (1 << 30) - 3);
    assertThat(cursor.nextStep()).isTrue();
    assertThat(cursor.loops()).isEqualTo(2);
    assertThat(cursor.base(site)).isEqualTo(1000 + (1024L << 32) - 4);
    assertThat(cursor.nextStep()).isFalse();
  }

  @Test
  void warpsThatRepeatOneAnotherAtAnOffsetHaveOneScript() {
    List<RecordedWarp> warps = new ArrayList<>();
    for (long start : new long[] {0, 1 << 20}) {
      recorder = new WarpRecorder(CODE);
      for (long trip = 0; trip < 10; trip++) {
        add(1, start + 128 * trip);
      }
      warps.add(finish());
    }
    assertThat(warps.get(1).script()).isEqualTo(warps.get(0).script());
    assertThat(warps.get(1).origin(CODE.firstSite(1))).isEqualTo(1 << 20);
  }

  @Test
  void aClearedRecorderKeepsNothingOfTheWarpThatWasGivenUp() {
    add(2, 1000, 2000);
    recorder.step(1, -1);
    recorder.clear();
    recorded.clear();
    add(2, 64, 128);
    assertThat(finish().origin(CODE.firstSite(2))).isEqualTo(64);
  }

  @Test
  void aStepThatLacksARequestIsAnError() {
    recorder.step(2, -1);
    recorder.request(ROW, 0);
    assertThatThrownBy(recorder::finish).hasMessageContaining("one request for each site");
  }
}
