package dev.warpsweep.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.CacheOperator;
import dev.warpsweep.trace.Space;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SharedBanksTest {
  private static long loadWavefronts(int width, IntUnaryOperator byteOfLane) {
    return new Toy()
        .load(Space.SHARED, width, (warp, lane) -> byteOfLane.applyAsInt(lane))
        .count(Counter.SHARED_WAVEFRONTS);
  }

  @Test
  void aWideLoadHalvesItsWavefrontsOnlyWhenLanesPairUp() {
    assertThat(loadWavefronts(16, lane -> 16 * (lane % 4))).isEqualTo(4);
    assertThat(loadWavefronts(16, lane -> 16 * (lane / 2 % 4))).isEqualTo(2);
    assertThat(loadWavefronts(16, lane -> 16 * (lane % 2))).isEqualTo(2);
    assertThat(loadWavefronts(8, lane -> 8 * (lane / 2))).isEqualTo(1);
  }

  @Test
  void storesNeverPairUp() {
    assertThat(
            new Toy().store(Space.SHARED, 16, (warp, lane) -> 0).count(Counter.SHARED_WAVEFRONTS))
        .isEqualTo(4);
  }

  @Test
  void quartersOfAWarpDoNotConflictInASixteenByteAccess() {
    Toy toy = new Toy().load(Space.SHARED, 16, (warp, lane) -> 16 * (lane % 8) + 1024 * (lane / 8));
    assertThat(toy.count(Counter.SHARED_LOAD_BANK_CONFLICTS)).isZero();
  }

  @Test
  void twoWarpsAtAStrideOfFourWordsHaveSixConflicts() {
    Toy toy = new Toy().grid(1, 2).load(Space.SHARED, 4, (warp, lane) -> 16 * lane);
    assertThat(toy.count(Counter.SHARED_LOAD_BANK_CONFLICTS)).isEqualTo(6);
    assertThat(toy.count(Counter.SHARED_WAVEFRONTS)).isEqualTo(8);
  }

  @Test
  void bytesOfOneWordDoNotConflict() {
    assertThat(loadWavefronts(1, lane -> lane)).isEqualTo(1);
    assertThat(loadWavefronts(1, lane -> 32 * lane)).isEqualTo(8);
  }

  @Test
  void atomicsOnOneWordTakeTurns() {
    Toy toy =
        new Toy()
            .access(
                Space.SHARED, Access.ATOMIC, 4, CacheOperator.ALL, (warp, lane) -> 4 * (lane % 8));
    assertThat(toy.count(Counter.SHARED_ATOMIC_WAVEFRONTS)).isEqualTo(4);
  }

  @Test
  void conflictsCostTime() {
    IntFunction<LaunchResult.Ran> atStride =
        words -> {
          Toy toy = new Toy().grid(132, 32);
          IntStream.range(0, 64)
              .forEach(unused -> toy.load(Space.SHARED, 4, (warp, lane) -> 4L * words * lane));
          return toy.run();
        };
    long addedCycles = atStride.apply(32).cycles() - atStride.apply(1).cycles();
    assertThat(addedCycles).isCloseTo(31 * 32 * 64, withinPercentage(3));
    assertThat(atStride.apply(32).bottleneck()).isEqualTo(Bottleneck.SHARED);
  }
}
