package dev.warpsweep.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.warpsweep.Needs;
import dev.warpsweep.cli.Invocation;
import dev.warpsweep.model.Counter;
import dev.warpsweep.results.Caveat;
import dev.warpsweep.results.Figure;
import dev.warpsweep.results.ResultFiles;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.SampleResults;
import dev.warpsweep.results.Trust;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Kernels whose machine code does more than their PTX shows, from source to row. */
class MachineCodeCountsTest {
  private static final Path KERNELS = Path.of("src/test/resources/dev/warpsweep/capture/counts");
  private static final Path PROBES = Path.of("../traces/probes");

  @TempDir Path folder;
  private int sweeps;

  @BeforeAll
  static void needsCompiler() {
    Needs.cudaCompiler();
  }

  private List<ResultRow> sweep(Path workload, String gpus, String... more) {
    Path out = folder.resolve("results" + sweeps++);
    Invocation.succeeding(
        Stream.concat(Stream.of("sweep", workload, "--arch", gpus, "--out", out), Stream.of(more))
            .toArray());
    List<ResultRow> rows = ResultFiles.read(out).rows();
    assertThat(rows).isNotEmpty().allSatisfy(row -> assertThat(row.status()).isEqualTo("ok"));
    return rows;
  }

  private static List<Caveat> caveats(ResultRow row) {
    return Trust.of(row, SampleResults.hardware("h100", 50)).caveats();
  }

  private static double perWarp(ResultRow row, double count) {
    return count / (row.gridBlocks() * row.blockThreads() / 32);
  }

  @Test
  void loadsBehindAFunctionPointerAreCounted() {
    List<ResultRow> rows = sweep(KERNELS.resolve("pointer.yaml"), "h200");
    assertThat(rows)
        .extracting(row -> perWarp(row, row.get(Counter.GLOBAL_LOAD_REQUESTS)))
        .containsExactly(101.0, 401.0);
    assertThat(rows.get(1).timeNs()).as("as on an H200").isCloseTo(43_936, withinPercentage(15));
  }

  /** The times are an H200's, from traces/probes/h200.csv. */
  @ParameterizedTest
  @CsvSource({
    "own_records,     WORDS=9 BLOCK=32 READS=1,                        58016",
    "own_records,     WORDS=4 BLOCK=512 READS=1,                        9568",
    "uniform_walk,    WORDS=128 UNROLL=16 BLOCK=64,                  3306944",
    "first_warps,     WARPS=4 WORKING=1 LOADS=0 STEPS=2048,            23392",
    "first_warps,     WARPS=2 WORKING=1 LOADS=0 STEPS=2048,            38432",
    "first_warps,     WARPS=4 WORKING=4 LOADS=0 STEPS=2048,            73920",
    "control,         MODE=3 WARPS=1,                                   66496",
    "hand_off,        BLOCKS=33 THREADS=1 APART=256,                   11296",
    "late_code,       LENGTH=7168 BLOCKS=16,                          277696",
    "look_back_tiles, BLOCKS=192 THREADS=256 ITEMS=1 LOOK=2 SLEEP=0,    8480"
  })
  void aProbeTakesItsMeasuredTime(String probe, String params, long ns) {
    String[] options = ("--caches=flushed " + params.replaceAll("(\\S+)", "--param=$1")).split(" ");
    assertThat(sweep(PROBES.resolve(probe + ".yaml"), "h200", options).get(0).timeNs())
        .isCloseTo(ns, withinPercentage(15));
  }

  @Test
  void aWarpThatLooksBackInOneLoopLooksMoreThanOnce() {
    String[] params = {"--param=BLOCKS=192", "--param=ITEMS=1", "--param=LOOK=1"};
    assertThat(sweep(PROBES.resolve("look_back_tiles.yaml"), "h200", params))
        .allSatisfy(
            row -> {
              assertThat(row.get(Counter.GLOBAL_LOAD_REQUESTS))
                  .isCloseTo(2314, withinPercentage(15));
              assertThat(caveats(row)).contains(Caveat.POLLING);
            });
  }

  /** The loops end after 100,000 cycles, unless their flag is set. */
  @Test
  void aClockEndsALoopOnTimeAndNoSoonerThanItsFlag() {
    List<ResultRow> rows = sweep(PROBES.resolve("time_out.yaml"), "h200", "--param=WARPS=1");
    for (ResultRow ended : List.of(rows.get(0), rows.get(2))) {
      assertThat(ended.get(Figure.CYCLES)).isBetween(100_000.0, 115_000.0);
      assertThat(caveats(ended)).contains(Caveat.CLOCK_LOOPS);
    }
    assertThat(rows.get(1).get(Counter.GLOBAL_LOAD_REQUESTS)).as("one poll each").isEqualTo(132);
  }

  @Test
  void aBarrierMadeOfAtomicsKeepsNoPollsThatFailed() {
    ResultRow row = sweep(KERNELS.resolve("software-barrier.yaml"), "t4").get(0);
    assertThat(perWarp(row, row.get(Figure.WARP_INSTRUCTIONS))).isBetween(50.0, 200.0);
    assertThat(caveats(row)).contains(Caveat.POLLING);
  }

  /** The table is as large as half of L2, and without help the stream of writes pushes it out. */
  @ParameterizedTest
  @CsvSource({"rtx-3090", "rtx-4090", "h100"})
  void aPolicyFromCreatepolicyReachesL2(String gpu) {
    List<ResultRow> rows =
        sweep(
            KERNELS.resolve("policy.yaml"),
            gpu,
            "--set",
            "l2.size_mib=6",
            "--set",
            "l2.partitions=1",
            "--set",
            "l2.persisting_pct=75");
    long tableSectors = (3 << 20) / 32;
    assertThat(rows.get(0).get(Counter.DRAM_READ_SECTORS)).isGreaterThan(2 * tableSectors);
    assertThat(rows.get(1).get(Counter.DRAM_READ_SECTORS))
        .isCloseTo(tableSectors, withinPercentage(15));
  }

  @Test
  void aWideRemainderTakesItsSlowPath() {
    ResultRow wide = sweep(KERNELS.resolve("modulo.yaml"), "h100", "--param", "BITS=64").get(0);
    assertThat(perWarp(wide, wide.get(Figure.WARP_INSTRUCTIONS))).isCloseTo(1359, within(14.0));
  }

  @Test
  void aBarriersNumberMayBeInARegister() {
    List<ResultRow> rows = sweep(KERNELS.resolve("groups.yaml"), "h100");
    assertThat(rows.get(1).timeNs()).isCloseTo(rows.get(0).timeNs(), withinPercentage(5));
  }

  @Test
  void aQueueSharesOutItsTilesAsAGridStrideDoesOnEachGpu() {
    Map<String, List<ResultRow>> byGpu =
        sweep(KERNELS.resolve("queue.yaml"), "t4,h100", "--param", "TILES=2112").stream()
            .collect(Collectors.groupingBy(ResultRow::hardwareLabel));
    assertThat(byGpu.values())
        .hasSize(2)
        .allSatisfy(
            rows ->
                assertThat(rows.get(1).timeNs())
                    .isCloseTo(rows.get(0).timeNs(), withinPercentage(15)));
  }

  @Test
  void blocksThatTakeALockAreCapturedAgainForAGpuThatHoldsFewer() {
    assertThat(sweep(PROBES.resolve("block_lock.yaml"), "h100", "--set", "sm.count=4,132"))
        .allSatisfy(row -> assertThat(caveats(row)).contains(Caveat.POLLING))
        .extracting(row -> row.get(Counter.GLOBAL_ATOMIC_REQUESTS))
        .containsExactly(2 * 264L, 2 * 264L);
  }

  /** An H200 takes 22.0 ms. The trace has some of its loops nested, and some not. */
  @Test
  void aBlockMayRunForTensOfMillionsOfInstructions() {
    assertThat(sweep(KERNELS.resolve("persistent.yaml"), "h200").get(0).timeNs())
        .isCloseTo(22_016_832, withinPercentage(15));
  }

  @Test
  void packedAtomicsHaveAResultOnEveryGeneration() {
    assertThat(sweep(KERNELS.resolve("half2-atomic.yaml"), "t4,a100-40gb,h100,b200"))
        .hasSize(8)
        .allSatisfy(row -> assertThat(row.get(Counter.GLOBAL_ATOMIC_SECTORS)).isPositive());
  }

  @Test
  void aFlagThatKeepsLoadsOutOfL1ActsAsTheSameHintInTheSource() {
    List<ResultRow> plain = sweep(KERNELS.resolve("dlcm-plain.yaml"), "h100");
    ResultRow flagged = sweep(KERNELS.resolve("dlcm-flag.yaml"), "h100").get(0);
    assertThat(plain.get(0).get(Counter.GLOBAL_LOAD_L1_HIT_SECTORS)).isPositive();
    assertThat(flagged.get(Counter.GLOBAL_LOAD_L1_HIT_SECTORS))
        .isEqualTo(plain.get(1).get(Counter.GLOBAL_LOAD_L1_HIT_SECTORS))
        .isZero();
  }

  @Test
  void aRecursiveCallRestoresTheRegistersThatItSaved() {
    assertThat(
            sweep(KERNELS.resolve("recursion.yaml"), "h100,b200,rtx-5090", "--param", "UNIFORM=1"))
        .allSatisfy(
            row ->
                assertThat(row.get(Counter.LOCAL_LOAD_REQUESTS))
                    .isPositive()
                    .isEqualTo(row.get(Counter.LOCAL_STORE_REQUESTS)));
  }

  @Test
  void aPrefetchThatIsEvictedLastReadsAsMuchAsAnother() {
    List<ResultRow> rows = sweep(PROBES.resolve("paths.yaml"), "h200", "--param", "MODE=17,18");
    assertThat(rows.get(0).get(Counter.DRAM_READ_SECTORS))
        .isEqualTo(rows.get(1).get(Counter.DRAM_READ_SECTORS))
        .isGreaterThan(64 * 32);
  }

  @Test
  void anOlderToolkitsCubinTellsHowManyBarriersABlockNeeds() {
    assertThat(sweep(KERNELS.resolve("barrier7.yaml"), "h100").get(0).get(Figure.LIMIT_BLOCKS))
        .isEqualTo(8);
  }

  /** The figures are those of traces/probes/h200.csv. */
  @ParameterizedTest
  @CsvSource({
    "paths, MODE=0, 25524, 7424",
    "paths, MODE=5, 3584, 2656",
    "paths, MODE=7, 58015, 8320",
    "paths, MODE=12, 1280, 1225600",
    "paths, MODE=20, 7040, 103456",
    "calls, MODE=2, 10018, 61696"
  })
  void aProbeMatchesTheHardware(String probe, String mode, long instructions, long timeNs) {
    ResultRow row = sweep(PROBES.resolve(probe + ".yaml"), "h200", "--param", mode).get(0);
    assertThat(row.get(Figure.WARP_INSTRUCTIONS))
        .isCloseTo((double) instructions, withinPercentage(0.2));
    assertThat(row.timeNs()).isCloseTo(timeNs, withinPercentage(15));
  }
}
