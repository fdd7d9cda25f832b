package dev.warpsweep.model;

import static dev.warpsweep.model.AsyncToy.BARRIER;
import static dev.warpsweep.model.AsyncToy.arrive;
import static dev.warpsweep.model.AsyncToy.at;
import static dev.warpsweep.model.AsyncToy.await;
import static dev.warpsweep.model.AsyncToy.clusterSync;
import static dev.warpsweep.model.AsyncToy.inClusters;
import static dev.warpsweep.model.AsyncToy.init;
import static dev.warpsweep.model.AsyncToy.load;
import static dev.warpsweep.model.AsyncToy.one;
import static dev.warpsweep.model.AsyncToy.status;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.CacheOperator;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.SharedAddress;
import dev.warpsweep.trace.Space;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClustersTest {
  private static final int WHOLE_SM_BYTES = 200 << 10;

  @ParameterizedTest
  @CsvSource({"2, 132", "4, 120", "8, 120"})
  void clustersLeaveOverTheSmsThatNoGpcHasEnoughOf(int size, int fitting) {
    Toy toy =
        inClusters(
            new Toy().sharedBytes(WHOLE_SM_BYTES).compute("FADD", 100).trips(warp -> 100), size);
    long oneWave = toy.grid(size, 1).cycles();
    assertThat(toy.grid(fitting, 1).cycles()).isLessThan(oneWave + 1000);
    assertThat(toy.grid(fitting + size, 1).cycles()).isGreaterThan(oneWave + 10_000);
  }

  @Test
  void aClusterThatAGpuCannotHoldIsARowWithTheReason() {
    Toy toy = inClusters(new Toy().grid(8, 1).compute("FADD", 1), 8);
    assertThat(status(toy, "sm.count=32")).contains("clusters of 8 blocks fit in no GPC");
    assertThat(status(toy, "sm.target=89")).contains("sm_89 lacks thread block clusters");
  }

  /**
   * In a grid of 2 by 2, block 0 works for long before the barrier, and one other block after it.
   */
  private static long cyclesWithLateBlock(int late, Dim3 cluster) {
    Toy toy = clusterSync(new Toy().compute("FADD", 100).stretch());
    toy.grid(4, 1)
        .routes(
            warp ->
                IntStream.rangeClosed(-100, 100)
                    .filter(at -> at == 0 || (at < 0 && warp == 0) || (at > 0 && warp == late))
                    .mapToObj(at -> Toy.Pass.of(at == 0 ? 1 : 0))
                    .toList());
    return toy.launch(
            old ->
                new Launch(
                        "toy",
                        new Dim3(2, 2, 1),
                        old.block(),
                        0,
                        old.carveoutPct(),
                        old.resources(),
                        List.of(),
                        List.of())
                    .withCluster(cluster))
        .cycles();
  }

  @Test
  void aClustersBarrierHoldsItsOwnBlocksAlongEitherAxis() {
    Dim3 row = new Dim3(2, 1, 1);
    Dim3 column = new Dim3(1, 2, 1);
    assertThat(cyclesWithLateBlock(1, row) - cyclesWithLateBlock(2, row)).isGreaterThan(9000);
    assertThat(cyclesWithLateBlock(2, column) - cyclesWithLateBlock(1, column)).isGreaterThan(9000);
  }

  @Test
  void aBlockThatNeverArrivesIsALocatedDeadlockUnlessItEnds() {
    Toy toy = inClusters(clusterSync(new Toy().grid(2, 1).line(3)), 2).stretch().compute("FADD", 1);
    assertThat(status(toy.routes(warp -> List.of(Toy.Pass.of((int) warp))))).isEqualTo("ok");
    assertThat(status(await(toy, BARRIER, 0)))
        .contains("deadlocks", "block 0", "toy.cu:3", "cluster's barrier");
  }

  @ParameterizedTest
  @CsvSource({
    "LOAD, 4, 4, 7.8, CLUSTER_LOAD_SECTORS",
    "STORE, 16, 16, 31.2, CLUSTER_STORE_SECTORS",
    "ATOMIC, 4, 4, 14.8, CLUSTER_ATOMIC_SECTORS"
  })
  void anotherBlocksMemoryIsReachedBySectors(
      Access access, int strideBytes, long sectors, double cycles, Counter counter) {
    // Both blocks address rank 1, which is the own memory of the second.
    Toy toy =
        inClusters(new Toy().grid(2, 1), 2)
            .access(
                Space.SHARED,
                access,
                4,
                CacheOperator.ALL,
                (warp, lane) -> SharedAddress.of(1, (long) strideBytes * lane))
            .trips(warp -> 4000);
    LaunchResult.Ran ran = toy.run(Toy.h100("launch.kernel_ns=0", "sm.branch_cycles=0"));
    assertThat(ran.total().get(counter)).isEqualTo(4000 * sectors);
    assertThat(ran.total().get(Counter.SHARED_WAVEFRONTS)).isEqualTo(4000 * sectors / 4);
    assertThat(ran.total().get(Counter.L2_READ_SECTORS)).isZero();
    assertThat((double) ran.cycles() / 4000).isCloseTo(cycles, withinPercentage(3));
  }

  private static Toy multicast() {
    Toy toy =
        clusterSync(arrive(init(inClusters(new Toy().grid(16, 1), 4), BARRIER, 1), BARRIER, 4096));
    return await(
        load(toy, (warp, lane) -> lane == 0 ? Toy.DATA + 1024 * warp : -1, BARRIER, 15, 1024),
        BARRIER,
        0);
  }

  @Test
  void aMulticastIsReadOnceAndCompletesABarrierInEachBlock() {
    Counters total = multicast().run().total();
    assertThat(total.get(Counter.L2_READ_SECTORS)).isEqualTo(16 * 32);
    assertThat(total.get(Counter.TMA_LOAD_SECTORS)).isEqualTo(4 * 16 * 32);
  }

  @Test
  void threadsChangeNoResult() {
    assertThat(
            Replay.run(multicast().trace(), Toy.H100, new ReplayOptions(CacheState.COLD, 3, null)))
        .usingRecursiveComparison()
        .isEqualTo(Replay.run(multicast().trace(), Toy.H100, ReplayOptions.DEFAULT));
  }

  @Test
  void aCopyCompletesTheBarrierOfTheBlockThatItWrites() {
    for (int expected : new int[] {1024, 1040}) {
      Toy toy =
          clusterSync(
              arrive(init(inClusters(new Toy().grid(2, 1), 2), BARRIER, 1), BARRIER, expected));
      Toy.Lanes partner =
          (warp, lane) -> lane == 0 ? SharedAddress.of(1 - (int) warp, BARRIER) : -1;
      await(toy.async("UBLKCP.S.S", -1, 0, partner, partner, one(0), one(1024)), BARRIER, 0);
      assertThat(status(toy)).contains(expected == 1024 ? "ok" : "16 bytes");
    }
  }
}
