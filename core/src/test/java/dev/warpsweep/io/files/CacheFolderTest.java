package dev.warpsweep.io.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.Digests;
import dev.warpsweep.io.json.PackedJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CacheFolderTest {
  /** Five entries of one disk block each. */
  private static final long LIMIT_BYTES = 5 * 4096;

  @TempDir Path folder;

  private static String key(int number) {
    return Digests.of("" + number);
  }

  private static Path add(CacheFolder cache, int number) {
    return cache.add(
        "things",
        place -> {
          Files.writeString(place, "x");
          return key(number);
        },
        earlier -> true);
  }

  /** Fills the cache, as a command did that ended long ago. Lower numbers were used earlier. */
  private void fillLongAgo() throws IOException {
    try (CacheFolder cache = new CacheFolder(folder, LIMIT_BYTES, Instant.now())) {
      for (int number = 0; number < 5; number++) {
        Files.setLastModifiedTime(
            add(cache, number), FileTime.fromMillis(1_000_000L * (number + 1)));
      }
    }
  }

  private List<Integer> kept() {
    return IntStream.range(0, 20)
        .filter(number -> Files.exists(folder.resolve("things").resolve(key(number))))
        .boxed()
        .toList();
  }

  @Test
  void pastItsBoundItDropsTheLeastRecentlyUsedAndNothingOfTheUsers() throws IOException {
    fillLongAgo();
    Path notes = Files.writeString(folder.resolve("things/notes.txt"), "mine");
    Files.setLastModifiedTime(notes, FileTime.fromMillis(0));
    try (CacheFolder cache = new CacheFolder(folder, LIMIT_BYTES, Instant.now())) {
      assertThat(cache.use("things", key(0))).isPresent();
      add(cache, 5);
    }
    assertThat(kept()).containsExactly(0, 3, 4, 5);
    assertThat(notes).exists();
  }

  @Test
  void whatAnotherRunningCommandMayHaveUsedStaysUntilItEnds() throws IOException {
    fillLongAgo();
    try (CacheFolder cache = new CacheFolder(folder, LIMIT_BYTES, Instant.now())) {
      try (CacheFolder other = new CacheFolder(folder, LIMIT_BYTES, Instant.ofEpochSecond(1500))) {
        other.use("things", key(4));
        add(cache, 5);
        assertThat(kept()).containsExactly(1, 2, 3, 4, 5);
      }
      add(cache, 6);
      add(cache, 7);
      assertThat(kept()).containsExactly(4, 5, 6, 7);
    }
  }

  @Test
  void noFlippedBitInAnEntryIsEverReadAsAnotherValue() throws IOException {
    CacheFolder cache = CacheFolder.at(folder);
    PackedJson.put(cache, "things", key(0), "the value");
    Path file = cache.use("things", key(0)).orElseThrow();
    byte[] bytes = Files.readAllBytes(file);
    Set<Optional<String>> read = new HashSet<>();
    for (int bit = 0; bit < 8 * bytes.length; bit++) {
      byte[] flipped = bytes.clone();
      flipped[bit / 8] ^= (byte) (1 << (bit % 8));
      Files.write(file, flipped);
      read.add(PackedJson.find(cache, "things", key(0), String.class));
    }
    assertThat(read).containsOnly(Optional.empty(), Optional.of("the value"));
  }
}
