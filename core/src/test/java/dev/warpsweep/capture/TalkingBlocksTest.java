package dev.warpsweep.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpsweep.BadInputException;
import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Architectures;
import dev.warpsweep.model.Counter;
import dev.warpsweep.model.LaunchResult;
import dev.warpsweep.model.Replay;
import dev.warpsweep.model.ReplayOptions;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Trace;
import dev.warpsweep.trace.store.StoredTrace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Blocks, warps and lanes that talk through memory, from traces/probes/talk.cu. */
class TalkingBlocksTest {
  private static final int BLOCKS = 12;
  private static final int THREADS = 64;
  private static final int IN = 0;
  private static final int OUT = 1;

  @TempDir static Path compilations;
  @TempDir Path folder;

  private Trace capture(String kernel, String more, int sms) {
    Compiled.Ready ready =
        (Compiled.Ready)
            new Workloads(compilations)
                .compile(
                    """
                    kernel: %s
                    source: %s
                    grid: %d
                    block: %d
                    %s
                    args:
                      - {name: in, type: int32, count: 4096, fill: iota}
                      - {name: out, type: int32, count: 8192}
                      - {name: status, type: int32, count: 4096}
                    """
                        .formatted(
                            kernel,
                            Path.of("../traces/probes/talk.cu").toAbsolutePath(),
                            BLOCKS,
                            THREADS,
                            more))
                .get(0);
    Capture.run(
        ready, Backends.CPU.open("sm_90"), Sampling.of(List.of(gpu(sms))), folder.resolve("trace"));
    return StoredTrace.open(folder.resolve("trace"));
  }

  /** A GPU whose SMs hold two blocks each. */
  private static Architecture gpu(int sms) {
    return Architectures.load("h100").with(Map.of("sm.count", "" + sms, "sm.max_blocks", "2"));
  }

  /** For each request of a kind in a buffer, in order of block, the element of its first lane. */
  private static List<Long> elements(Trace trace, int buffer, Access access) {
    Buffer own = trace.manifest().buffers().get(buffer);
    List<Site> sites = trace.code(0).sites();
    List<Long> found = new ArrayList<>();
    trace
        .chunks(0)
        .forEachRemaining(
            chunk ->
                chunk.visit(
                    (site, lanes, base) -> {
                      long offset = base - own.base();
                      if (sites.get(site).access() == access
                          && lanes.mask() != 0
                          && offset >= 0
                          && offset < own.bytes()) {
                        found.add(offset / Integer.BYTES);
                      }
                    }));
    return found;
  }

  private static long timeNs(Trace trace, int sms) {
    return ((LaunchResult.Ran) Replay.run(trace, gpu(sms), ReplayOptions.DEFAULT).get(0)).timeNs();
  }

  @Test
  void aChainedScanGivesEachBlockTheSumBeforeIt() {
    Trace trace = capture("chained_scan", "", 2);
    List<Long> expected = new ArrayList<>();
    long sum = 0;
    for (int block = 0; block < BLOCKS; block++) {
      expected.addAll(Collections.nCopies(THREADS / 32, 32 * sum));
      sum += 1 + block % 4;
    }
    assertThat(elements(trace, OUT, Access.STORE)).isEqualTo(expected);
    assertThat(elements(trace, 2, Access.LOAD)).as("one poll for each wait").hasSize(BLOCKS - 1);
    assertThat(timeNs(trace, 2)).as("a trip to L2 for each link").isGreaterThan(BLOCKS * 250);
    assertThat(timeNs(trace, 1)).as("on a GPU that holds fewer").isGreaterThan(BLOCKS * 250);
  }

  @Test
  void aPlainStoreEndsAWaitAsAVolatileOneDoes() {
    Trace trace = capture("plain_chain", "", BLOCKS);
    assertThat(trace.code(0).sites()).filteredOn(Site::signals).as("not that of out").hasSize(1);
    assertThat(timeNs(trace, BLOCKS)).as("one after another").isGreaterThan(BLOCKS * 600);
  }

  @Test
  void aBlockThatSpinsAtASemaphoreLooksOnlyOnceForEachValue() {
    Trace trace = capture("semaphore", "", BLOCKS);
    assertThat(elements(trace, 2, Access.LOAD)).hasSizeBetween(BLOCKS, BLOCKS * (BLOCKS + 1) / 2);
    assertThat(timeNs(trace, BLOCKS)).as("one after another").isGreaterThan(BLOCKS * 1000);
    assertThat(timeNs(trace, 1)).as("on a GPU that holds fewer").isGreaterThan(BLOCKS * 1000);
  }

  @Test
  void aFlagThatIsAwaitedAgainNeedNotChange() {
    assertThat(elements(capture("semaphore_rounds", "", 2), OUT, Access.STORE))
        .hasSize(3 * BLOCKS * THREADS / 32);
  }

  @Test
  void aLockThatNoBlockComesToTiesTheTraceToNoGpu() {
    assertThat(capture("unused_lock", "", 2).manifest().launches().get(0).residentBlocks())
        .isZero();
  }

  @Test
  void aScanThatLooksBackIsNotChainedFromBlockToBlock() {
    long chainedNs = timeNs(capture("chained_scan", "", BLOCKS), BLOCKS);
    assertThat(timeNs(capture("look_back", "", BLOCKS), BLOCKS)).isLessThan(chainedNs * 2 / 3);
  }

  @Test
  void blocksLookFurtherBackTheMoreOfThemRunAtOnce() {
    Trace trace = capture("look_back", "", BLOCKS);
    assertThat(elements(trace, 2, Access.LOAD)).as("the first looks").hasSize(BLOCKS - 1);
    assertThat(loads(trace, gpu(1).with(Map.of("sm.max_blocks", "1")))).isEqualTo(BLOCKS - 1);
    // In step, the sums of n (n + 1) / 2 blocks are complete after n looks.
    long inStep = 1 + 2 * 2 + 3 * 3 + 4 * 4 + 5;
    assertThat(loads(trace, gpu(BLOCKS))).isBetween(inStep - BLOCKS, inStep + BLOCKS);
  }

  @Test
  void aSearchThatNeverReadsASlotTwiceIsNoWait() {
    assertThat(capture("search_slots", "", 2).code(0).sites())
        .extracting(Site::access)
        .contains(Access.LOAD)
        .doesNotContain(Access.WAIT);
  }

  private static long loads(Trace trace, Architecture gpu) {
    LaunchResult.Ran ran = (LaunchResult.Ran) Replay.run(trace, gpu, ReplayOptions.DEFAULT).get(0);
    return ran.total().get(Counter.GLOBAL_LOAD_REQUESTS);
  }

  @Test
  void aBlockMayWaitForALaterOneThatIsResident() {
    assertThat(timeNs(capture("backward_chain", "", BLOCKS / 2), BLOCKS / 2)).isPositive();
  }

  @Test
  void waitingForABlockThatCannotStartIsADeadlockWithItsLine() {
    assertThatThrownBy(() -> capture("backward_chain", "", 2))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll("deadlock", "talk.cu:26");
  }

  @ParameterizedTest
  @CsvSource({"block_lock, 12", "lane_lock, 128"})
  void aLockGivesEachHolderAPlaceOfItsOwn(String kernel, long holders) {
    Trace trace = capture(kernel, "", 2);
    assertThat(elements(trace, OUT, Access.STORE))
        .containsExactlyInAnyOrderElementsOf(LongStream.range(0, holders).boxed().toList());
    assertThat(timeNs(trace, 2)).as("holders take turns").isGreaterThan(holders * 400);
  }

  @Test
  void onlyTheLastBlockReadsWhatAllHaveWritten() {
    assertThat(elements(capture("last_block", "", 2), OUT, Access.LOAD)).containsExactly(0L);
  }

  @Test
  void aGridBarrierShowsEachBlockWhatTheOthersWrote() {
    Trace trace = capture("grid_rounds", "cooperative: true", BLOCKS / 2);
    assertThat(elements(trace, IN, Access.LOAD))
        .isEqualTo(
            LongStream.range(0, BLOCKS * THREADS / 32)
                .mapToObj(warp -> (32 * warp + 8 * THREADS) % (BLOCKS * THREADS))
                .toList());
  }

  @Test
  void aGridBarrierNeedsACooperativeLaunch() {
    assertThatThrownBy(() -> capture("grid_rounds", "", BLOCKS))
        .hasMessageContaining("cooperative: true");
  }

  @Test
  void aWarpWaitsForAFlagInSharedMemory() {
    assertThat(elements(capture("shared_flag", "", 2), OUT, Access.STORE))
        .isEqualTo(LongStream.rangeClosed(1, BLOCKS).boxed().toList());
  }
}
