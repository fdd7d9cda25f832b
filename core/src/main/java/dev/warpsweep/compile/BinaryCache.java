package dev.warpsweep.compile;

import dev.warpsweep.Digests;
import dev.warpsweep.io.files.CacheFolder;
import dev.warpsweep.io.json.PackedJson;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Compilations kept on disk. One is used again while it would read the same files, unchanged. */
final class BinaryCache {
  static final String KIND = "binaries";

  private final CacheFolder folder;
  private final String context;
  private final InputFiles files;

  /**
   * @param inputs the digest of each file that was read
   * @param macros those of the unit's macros that the files can have used
   */
  record Entry(Binary binary, Map<String, String> inputs, Set<String> macros) {}

  /** {@code headers} is what {@link InputFiles#headersInReach} gave. */
  record Stored(Entry entry, Map<String, String> headers) {}

  /** {@code context} is whatever shapes a compilation apart from the unit and its files. */
  BinaryCache(CacheFolder folder, String context, InputFiles files) {
    this.folder = folder;
    this.context = context;
    this.files = files;
  }

  Optional<Entry> find(CompilationUnit unit) {
    return PackedJson.find(folder, KIND, keyOf(unit), Stored.class)
        .filter(
            stored ->
                stored.entry.inputs.entrySet().stream()
                    .allMatch(input -> files.digest(input.getKey()).equals(input.getValue())))
        .filter(
            stored ->
                stored.headers.equals(files.headersInReach(unit, stored.entry.inputs.keySet())))
        .map(Stored::entry);
  }

  void put(CompilationUnit unit, Entry entry) {
    PackedJson.put(
        folder,
        KIND,
        keyOf(unit),
        new Stored(entry, files.headersInReach(unit, entry.inputs.keySet())));
  }

  private String keyOf(CompilationUnit unit) {
    return Digests.of(context + unit);
  }
}
