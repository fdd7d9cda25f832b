package dev.warpsweep.sweep.journal;

import dev.warpsweep.io.files.OutputFolder;
import dev.warpsweep.io.files.Store;
import dev.warpsweep.io.json.PackedJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * The work that a sweep has finished, a file for each task, so that a killed sweep need not repeat
 * it, on whichever machine it starts again. A run is known by a key that covers all that shapes its
 * rows, so none is ever stale.
 */
public final class Journal {
  /** {@code keys} has one for each of the result's runs. */
  record Entry(List<String> keys, TaskResult result) {}

  private final Store store;
  private final String folder;
  private final Map<String, Entry> earlier = new HashMap<>();

  /** Reads what an unfinished sweep left in the folder. */
  public Journal(OutputFolder out) throws IOException {
    store = out.store();
    folder = out.journalFolder();
    for (Store.Item file : store.list(folder)) {
      PackedJson.read(store, file.location(), Entry.class)
          .ifPresent(entry -> entry.keys.forEach(key -> earlier.put(key, entry)));
    }
  }

  public boolean isEmpty() {
    return earlier.isEmpty();
  }

  /** The one run that has this key. */
  public Optional<TaskResult> find(String key) {
    return Optional.ofNullable(earlier.get(key))
        .map(
            entry ->
                TaskResult.of(
                    List.of(entry.result.runs().get(entry.keys.indexOf(key))),
                    entry.result.sources(),
                    entry.result.cost()));
  }

  public void add(List<String> keys, TaskResult result) {
    try {
      PackedJson.write(store, folder + "/" + UUID.randomUUID(), new Entry(keys, result));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
