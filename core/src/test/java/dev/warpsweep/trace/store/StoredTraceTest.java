package dev.warpsweep.trace.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpsweep.BadInputException;
import dev.warpsweep.trace.BlockWork;
import dev.warpsweep.trace.Trace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredTraceTest {
  @TempDir Path root;

  private Path store(Trace trace) {
    Path folder = root.resolve("trace");
    TraceWriter.write(trace, folder);
    return folder;
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.sorted().toList();
    }
  }

  @Test
  void aTraceIsReadAsItWasWritten() {
    for (int seed = 0; seed < 10; seed++) {
      Trace trace = SampleTraces.copy(1 + 3 * seed, seed, new SplittableRandom(seed));
      StoredTrace stored = StoredTrace.open(store(trace));
      assertThat(stored.manifest()).isEqualTo(trace.manifest());
      assertThat(stored.code(0)).isEqualTo(trace.code(0));
      assertThat(SampleTraces.events(stored)).isEqualTo(SampleTraces.events(trace));
    }
  }

  @Test
  void aDiscardedLaunchLeavesNothingOfItselfInTheTrace() {
    Trace discarded = SampleTraces.copy(7, 5, new SplittableRandom(1));
    Trace kept = SampleTraces.copy(4, 3, new SplittableRandom(2));
    try (TraceWriter writer = new TraceWriter(root.resolve("trace"))) {
      writer.beginLaunch(discarded.code(0));
      discarded.chunks(0).forEachRemaining(writer::add);
      writer.discardLaunch();
      writer.beginLaunch(kept.code(0));
      kept.chunks(0).forEachRemaining(writer::add);
      writer.finish(kept.manifest());
    }
    assertThat(SampleTraces.events(StoredTrace.open(root.resolve("trace"))))
        .isEqualTo(SampleTraces.events(kept));
  }

  @Test
  void aRegularKernelTakesAlmostNoSpaceAndTheIndexKnowsEachBlock() {
    StoredTrace stored = StoredTrace.open(store(SampleTraces.copy(40_000, 2, null)));
    assertThat(stored.summary().requests()).isEqualTo(40_000 * 2 * 4);
    assertThat(stored.summary().warpInstructions()).isEqualTo(40_000 * 2 * 6);
    assertThat(stored.summary().bytes()).isLessThan(12_000);
    List<BlockWork> runs = new ArrayList<>();
    stored.forEachRun(0, runs::add);
    assertThat(runs)
        .hasSize(40_000)
        .last()
        .isEqualTo(new BlockWork(39_999, 1, runs.get(0).classId(), 12, 8));
    assertThat(stored.chunkOf(0, 39_999)).isPresent();
    assertThat(stored.chunkOf(0, 40_000)).isEmpty();
  }

  @Test
  void theDigestFollowsTheContentsAndNotThePlace() {
    String digest = TraceWriter.write(SampleTraces.copy(3, 2, null), root.resolve("a")).digest();
    TraceWriter.write(SampleTraces.copy(3, 2, null), root.resolve("b"));
    assertThat(TraceSummary.read(root.resolve("b")).digest()).isEqualTo(digest);
    TraceWriter.write(SampleTraces.copy(3, 3, null), root.resolve("b"));
    assertThat(TraceSummary.read(root.resolve("b")).digest()).isNotEqualTo(digest);
  }

  @Test
  void aTraceThatLacksBlocksLeavesNothingBehind() throws IOException {
    try (TraceWriter writer = new TraceWriter(root.resolve("trace"))) {
      writer.beginLaunch(SampleTraces.COPY);
      writer.add(SampleTraces.copy(3, 1, null).chunks(0).next());
      assertThatThrownBy(() -> writer.finish(SampleTraces.manifest("copy", Map.of(), 4)))
          .hasMessageContaining("missing or repeated blocks");
    }
    assertThat(files(root)).isEmpty();
  }

  @Test
  void aFolderWithTheUsersOwnFilesIsNeverReplaced() throws IOException {
    Path folder = store(SampleTraces.copy(1, 1, null));
    Files.writeString(folder.resolve("notes.txt"), "mine");
    assertThatThrownBy(() -> new TraceWriter(folder)).isInstanceOf(BadInputException.class);
  }

  @Test
  void aNewerFormatIsRefusedByName() throws IOException {
    Path manifest = store(SampleTraces.copy(1, 1, null)).resolve("manifest.json");
    Files.writeString(
        manifest, Files.readString(manifest).replace("\"version\" : 3", "\"version\" : 4"));
    assertThatThrownBy(() -> StoredTrace.open(manifest.getParent()))
        .hasMessageContaining("format version 4");
  }

  @Test
  void aManifestWithWindowsLineEndsAndAByteOrderMarkStillOpens() throws IOException {
    Path manifest = store(SampleTraces.copy(1, 1, null)).resolve("manifest.json");
    Files.writeString(manifest, "\uFEFF" + Files.readString(manifest).replace("\n", "\r\n"));
    assertThat(TraceSummary.read(manifest.getParent()).requests()).isEqualTo(4);
  }

  @Test
  void anyDamageIsNamedOrChangesNothing() throws IOException {
    Trace trace = SampleTraces.copy(6, 3, new SplittableRandom(1));
    List<String> expected = SampleTraces.events(trace);
    Path folder = store(trace);
    List<Path> files = files(folder);
    SplittableRandom random = new SplittableRandom(0);
    int rounds = Integer.getInteger("fuzz.rounds", 600);
    int named = 0;
    for (int round = 0; round < rounds; round++) {
      Path file = files.get(random.nextInt(files.size()));
      byte[] whole = Files.readAllBytes(file);
      byte[] damaged =
          Arrays.copyOf(whole, round % 8 == 0 ? random.nextInt(whole.length) + 1 : whole.length);
      damaged[random.nextInt(damaged.length)] ^= (byte) (1 << random.nextInt(8));
      Files.write(file, damaged);
      try {
        StoredTrace stored = StoredTrace.open(folder);
        assertThat(SampleTraces.events(stored)).isEqualTo(expected);
        assertThat(stored.manifest()).isEqualTo(trace.manifest());
        assertThat(stored.code(0)).isEqualTo(trace.code(0));
      } catch (BadInputException e) {
        assertThat(e).hasMessageContaining(folder.toString());
        named++;
      }
      Files.write(file, whole);
    }
    assertThat(named).isGreaterThan(rounds / 2);
  }
}
