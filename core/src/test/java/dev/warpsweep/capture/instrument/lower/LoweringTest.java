package dev.warpsweep.capture.instrument.lower;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpsweep.BadInputException;
import dev.warpsweep.arch.Architectures;
import dev.warpsweep.model.Counter;
import dev.warpsweep.model.LaunchResult;
import dev.warpsweep.model.Replay;
import dev.warpsweep.model.ReplayOptions;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Instruction;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Space;
import dev.warpsweep.trace.Trace;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a warp's requests become once the assembler has had its way with the PTX. */
class LoweringTest {
  private static final String BUFFER = "count: 2048";

  /** Global addresses count from the buffer's start. */
  private record Request(Site site, int mask, List<Long> addresses) {
    String kind() {
      return site.space() + " " + site.access() + " " + site.widthBytes();
    }
  }

  @TempDir Path folder;

  @Test
  void aPredicatedAccessTakesTheLanesOfItsOwnLineWhereverItWasMoved() {
    assertThat(requests(capture("predicated")))
        .extracting(Request::addresses)
        .containsExactly(lanes(lane -> 128 + 4 * lane), List.of(0L, 4L, 8L));
  }

  @Test
  void aGuardThatBecameABranchIsFollowedByTheLanesThatPassedIt() {
    Trace trace = capture("guarded");

    assertThat(Steps.of(trace).stream().map(Steps.Step::mask)).containsExactly(-1, 7);
    assertThat(requests(trace)).extracting(Request::mask).containsExactly(-1, -1, 7);
  }

  @Test
  void eachLanesTripsAreSplitGreedilyOverTheCopiesOfAnUnrolledLoop() {
    List<Request> loads = requests(capture("ragged"), Access.LOAD);

    // Lane l makes l + 1 trips: in fours, then a pair, then one.
    IntStream fours = IntStream.range(0, 32).map(load -> -1 << load / 4 * 4 + 3);
    IntStream rest = IntStream.of(0x66666666, 0x66666666, 0x55555555);
    assertThat(loads)
        .extracting(Request::mask)
        .isEqualTo(IntStream.concat(fours, rest).boxed().toList());
    assertThat(loads.stream().flatMap(load -> load.addresses.stream()))
        .containsExactlyInAnyOrderElementsOf(
            LongStream.range(0, 32)
                .flatMap(lane -> LongStream.rangeClosed(0, lane).map(trip -> 128 * trip + 4 * lane))
                .boxed()
                .toList());
  }

  @Test
  void paddingThatNoLaneRunsMakesNoRequestAndAnAsynchronousCopyMakesTwo() {
    Trace trace = capture("copied");

    assertThat(opcodes(trace)).filteredOn("LDS"::equals).hasSize(4);
    assertThat(requests(trace))
        .extracting(Request::kind)
        .containsExactly(
            "GLOBAL ASYNC_LOAD 4", "SHARED ASYNC_STORE 4", "SHARED LOAD 4", "GLOBAL STORE 4");
  }

  @Test
  void theSlowPathOfAReciprocalCountsAsNotRun() {
    assertThat(opcodes(capture("reciprocal")))
        .containsOnlyOnce("MUFU.RCP")
        .doesNotContain("CALL.REL.NOINC");
  }

  @Test
  void aLocalAccessIsARequestForEachWordAndTheSameOffsetInAllLanesIsFourSectors() {
    LaunchResult.Ran ran = replay(capture("indexed"));

    assertThat(ran.total().get(Counter.LOCAL_STORE_REQUESTS)).isEqualTo(4);
    assertThat(ran.total().get(Counter.LOCAL_LOAD_REQUESTS)).isEqualTo(1);
    assertThat(ran.total().get(Counter.LOCAL_LOAD_SECTORS)).isEqualTo(4);
  }

  @Test
  void eachRecursiveCallSavesAndRestoresRegistersInAFrameOfItsOwn() {
    List<Request> spills =
        requests(capture("recursive")).stream()
            .filter(request -> request.site.origin() == Site.Origin.SPILL)
            .toList();

    List<Long> words = LongStream.range(0, 16).map(word -> 4 * word).boxed().toList();
    for (Access access : List.of(Access.STORE, Access.LOAD)) {
      assertThat(spills)
          .filteredOn(spill -> spill.site.access() == access)
          .extracting(spill -> spill.addresses.get(31) - spills.get(3).addresses.get(0))
          .containsExactlyInAnyOrderElementsOf(words);
    }
  }

  @Test
  void aFetchIsFoundWithoutItsLineAndIsARequestForEachFourLanes() {
    Trace trace =
        StoredKernels.capture("fetched", "texture: [64, 4]", StoredKernels.LISTING, folder);

    assertThat(requests(trace)).extracting(Request::kind).containsExactly("TEXTURE LOAD 16");
    assertThat(replay(trace).total().get(Counter.TEXTURE_REQUESTS)).isEqualTo(8);
  }

  @Test
  void aConstantMakesARequestOnlyIfItIsIndexed() {
    List<Request> loads = requests(capture("constants"), Access.LOAD);

    assertThat(loads).extracting(Request::kind).containsExactly("CONSTANT LOAD 4");
    long first = loads.get(0).addresses.get(0);
    assertThat(loads.get(0).addresses).isEqualTo(lanes(lane -> first + 4 * lane));
  }

  @Test
  void anIndexedParameterIsReadFromConstantMemory() {
    List<Request> loads = requests(capture("parameter"), Access.LOAD);

    assertThat(loads).extracting(Request::kind).containsExactly("CONSTANT LOAD 4");
    long first = loads.get(0).addresses.get(0);
    assertThat(loads.get(0).addresses).isEqualTo(lanes(lane -> first + lane % 2 * 4));
  }

  @Test
  void mergedLoadsAreOneRequestFromTheLowestAddress() {
    Trace trace = capture("merged");
    List<Request> loads = requests(trace, Access.LOAD);

    assertThat(loads).extracting(Request::kind).containsExactly("SHARED LOAD 16");
    assertThat(loads.get(0).addresses).isEqualTo(lanes(lane -> lane % 4 * 16));
    assertThat(replay(trace).total().get(Counter.SHARED_LOAD_WAVEFRONTS)).isEqualTo(4);
  }

  @Test
  void aPartlyUsedVectorLoadNarrowsToThatPart() {
    List<Request> loads = requests(capture("narrowed"), Access.LOAD);

    assertThat(loads).extracting(Request::kind).containsExactly("GLOBAL LOAD 4");
    assertThat(loads.get(0).addresses).isEqualTo(lanes(lane -> 16 * lane + 8));
  }

  @Test
  void aSharedFloatAddIsALoopInWhichOneLaneOfEachAddressWins() {
    assertThat(requests(capture("swapped")))
        .extracting(request -> request.kind() + " " + Integer.toHexString(request.mask))
        .containsExactly(
            "SHARED LOAD 4 ffffffff",
            "SHARED ATOMIC 4 ffffffff",
            "SHARED LOAD 4 aaaaaaaa",
            "SHARED ATOMIC 4 aaaaaaaa");
  }

  @Test
  void anAtomicOnOneAddressIsIssuedByOneLane() {
    assertThat(requests(capture("counted"))).extracting(Request::mask).containsExactly(1);
  }

  @Test
  void aTileIsLoadedInUnitsOfEightRowsOfSixteenBytes() {
    // Rows are 64 bytes apart, and these are the offsets that the listing's four loads have.
    assertThat(requests(capture("tiled"), Access.LOAD))
        .extracting(Request::addresses)
        .isEqualTo(
            IntStream.of(0, 0x200, 0x10, 0x210)
                .mapToObj(unit -> lanes(lane -> unit + lane / 4 * 64 + lane % 4 * 4))
                .toList());
  }

  @Test
  void addressesFourGibibytesApartStayApart() {
    Trace trace =
        StoredKernels.capture(
            "distant", "memory: mapped, count: " + (32L << 30), StoredKernels.LISTING, folder);

    assertThat(requests(trace, Access.LOAD).get(0).addresses)
        .isEqualTo(lanes(lane -> (long) lane << 32));
    assertThat(replay(trace).total().get(Counter.GLOBAL_LOAD_SECTORS)).isEqualTo(32);
  }

  @Test
  void anAccessThatThePtxDoesNotAccountForIsRefusedByName() {
    String listing = StoredKernels.LISTING.replace("REDG.E.ADD", "ATOMS.ADD");

    assertThatThrownBy(() -> StoredKernels.capture("counted", BUFFER, listing, folder))
        .isInstanceOf(BadInputException.class)
        .hasMessageMatching(
            "the disassembly has a ATOMS.* accounts for, at rules.ptx:\\d+ in 'counted'");
  }

  private Trace capture(String kernel) {
    return StoredKernels.capture(kernel, BUFFER, StoredKernels.LISTING, folder);
  }

  private static LaunchResult.Ran replay(Trace trace) {
    return (LaunchResult.Ran)
        Replay.run(trace, Architectures.load("h100"), ReplayOptions.DEFAULT).get(0);
  }

  private static List<Request> requests(Trace trace, Access access) {
    return requests(trace).stream().filter(request -> request.site.access() == access).toList();
  }

  private static List<Request> requests(Trace trace) {
    Code code = trace.code(0);
    List<Request> requests = new ArrayList<>();
    trace
        .chunks(0)
        .next()
        .visit(
            0,
            0,
            (number, pattern, base) -> {
              Site site = code.sites().get(number);
              long start = site.space() == Space.GLOBAL ? base - Buffer.FIRST_BASE : base;
              List<Long> addresses =
                  IntStream.range(0, pattern.activeLanes())
                      .mapToObj(rank -> start + pattern.offsetOfRank(rank))
                      .toList();
              requests.add(new Request(site, pattern.mask(), addresses));
            });
    return requests;
  }

  /** Of the instructions that the warp runs. */
  private static List<String> opcodes(Trace trace) {
    return Steps.of(trace).stream()
        .map(step -> trace.code(0).stretches().get(step.stretch()))
        .flatMap(List::stream)
        .map(Instruction::opcode)
        .toList();
  }

  private static List<Long> lanes(IntToLongFunction address) {
    return IntStream.range(0, 32).mapToLong(address).boxed().toList();
  }
}
