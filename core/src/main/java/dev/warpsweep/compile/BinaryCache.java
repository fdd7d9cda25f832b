package dev.warpsweep.compile;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Digests;
import dev.warpsweep.io.json.SealedJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Compilations kept on disk. One is used again while every file that it read is unchanged. */
final class BinaryCache {
  private static final SealedJson<Entry> JSON =
      new SealedJson<>("warpsweep-binary", 1, Entry.class);

  private final Path folder;
  private final String context;
  private final InputFiles files;

  /**
   * @param inputs the digest of each file that was read
   * @param macros those of the unit's macros that the files can have used
   */
  record Entry(Binary binary, Map<String, String> inputs, Set<String> macros) {}

  /** {@code context} is whatever shapes a compilation apart from the unit and its files. */
  BinaryCache(Path folder, String context, InputFiles files) {
    this.folder = folder;
    this.context = context;
    this.files = files;
  }

  Optional<Entry> find(CompilationUnit unit) {
    Entry entry;
    try {
      entry = JSON.read(fileOf(unit)).contents();
    } catch (BadInputException absentOrDamaged) {
      return Optional.empty();
    }
    boolean fresh =
        entry.inputs.entrySet().stream()
            .allMatch(input -> files.digest(input.getKey()).equals(input.getValue()));
    return fresh ? Optional.of(entry) : Optional.empty();
  }

  void put(CompilationUnit unit, Entry entry) {
    try {
      Path partial = Files.createTempFile(Files.createDirectories(folder), ".partial-", "");
      try {
        JSON.write(partial, entry);
        Files.move(partial, fileOf(unit), StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(partial);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(
          new IOException(
              "cannot write the cache " + folder + " (" + e + "); XDG_CACHE_HOME moves it", e));
    }
  }

  private Path fileOf(CompilationUnit unit) {
    return folder.resolve(Digests.of(context + unit) + ".json");
  }
}
