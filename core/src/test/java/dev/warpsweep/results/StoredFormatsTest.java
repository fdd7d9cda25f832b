package dev.warpsweep.results;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.Digests;
import dev.warpsweep.arch.Architectures;
import dev.warpsweep.capture.RequestDigest;
import dev.warpsweep.model.CacheState;
import dev.warpsweep.model.Counter;
import dev.warpsweep.model.LaunchResult;
import dev.warpsweep.model.Replay;
import dev.warpsweep.model.ReplayOptions;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Instruction;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Trace;
import dev.warpsweep.trace.store.SampleTraces;
import dev.warpsweep.trace.store.StoredTrace;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Users keep their files, so these must open for ever. A new format version adds a folder. */
class StoredFormatsTest {
  private static final Path FORMAT_1 = Path.of("src/test/resources/dev/warpsweep/format-1");

  @Test
  void aTraceOfFormatOneGivesTheAddressesThatWereWritten() {
    Trace trace = StoredTrace.open(FORMAT_1.resolve("trace"));
    assertThat(Digests.of(SampleTraces.events(trace).toString()))
        .isEqualTo("da4ff0e721e8f2cb8bddc3e5e0dfcce9");
    assertThat(trace.code(0).sites())
        .extracting(Site::access)
        .containsExactly(Access.LOAD, Access.STORE);
  }

  @Test
  void aTraceOfFormatTwoKeepsItsCentredFetchesAndItsGroups() {
    Trace trace = StoredTrace.open(FORMAT_1.resolveSibling("format-2/trace"));
    assertThat(RequestDigest.of(trace)).isEqualTo("85da471136dfe2b5");
    assertThat(
            trace.code(0).stretches().stream().flatMap(List::stream).filter(Instruction::hasGroups))
        .isNotEmpty()
        .noneMatch(instruction -> instruction.opcode().contains("GROUPS"));
    LaunchResult.Ran ran =
        (LaunchResult.Ran)
            Replay.run(trace, Architectures.load("h100"), ReplayOptions.DEFAULT).get(0);
    assertThat(ran.total().get(Counter.TEXTURE_SECTORS)).isEqualTo(8);
  }

  @Test
  void aTraceOfFormatThreeKeepsItsLoopsRunsPagesWaitsAndLaunches() {
    Trace trace = StoredTrace.open(FORMAT_1.resolveSibling("format-3/trace"));
    assertThat(Digests.of(SampleTraces.events(trace).toString()))
        .isEqualTo("bcf09f96833b8c8f15787e073c27f5f7");
    assertThat(trace.firstEqual(2)).isZero();
    Launch meeting = trace.manifest().launches().get(1);
    assertThat(List.of(meeting.residentBlocks(), meeting.cooperative(), meeting.backend()))
        .isEqualTo(List.of(12L, true, "gpu"));
    assertThat(trace.code(1).sites())
        .extracting(Site::signals)
        .containsExactly(true, false, false, false);
    List<LaunchResult> results =
        Replay.run(trace, Architectures.load("h100"), ReplayOptions.DEFAULT);
    assertThat(results.subList(0, 3)).allMatch(LaunchResult.Ran.class::isInstance);
    assertThat(results.get(3))
        .isEqualTo(new LaunchResult.Refused("it calls a function that the recording lacks"));
  }

  @Test
  void resultsOfFormatOneKeepTheirFiguresAndKeys() {
    Results results = ResultFiles.read(FORMAT_1.resolve("results"));
    ResultRow row = results.rows().get(0);
    assertThat(row.timeNs()).isEqualTo(3010);
    assertThat(row.lines()[0].get(Counter.GLOBAL_LOAD_SECTORS)).isEqualTo(1584);
    assertThat(results.runKey(row)).isEqualTo("r9b03d3446f7b29c");
    assertThat(results.info().caches()).isEqualTo(CacheState.COLD);
  }

  @Test
  void resultsOfFormatTwoKeepTheirCacheState() {
    Results results = ResultFiles.read(FORMAT_1.resolveSibling("format-2/results"));
    assertThat(results.info().caches()).isEqualTo(CacheState.FLUSHED);
    assertThat(results.rows().get(0).lines()[0].get(Counter.GLOBAL_LOAD_SECTORS)).isEqualTo(1584);
  }
}
