package dev.warpsweep.sweep.journal;

import dev.warpsweep.io.files.Store;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * The work that a sweep has finished, a file for each task, so that a killed sweep need not repeat
 * it. A run is known by a key that covers all that shapes its rows, so none is ever stale.
 */
public final class Journal {
  private static final ObjectInputFilter ROWS_ONLY =
      ObjectInputFilter.Config.createFilter(
          "dev.warpsweep.**;java.util.*;java.lang.*;maxdepth=16;maxarray=16777216;!*");

  /** {@code keys} has one for each of the outcome's runs. */
  public record Entry(List<String> keys, TaskResult outcome) implements Serializable {}

  private final Store store;
  private final String folder;

  public Journal(Store store, String folder) {
    this.store = store;
    this.folder = folder;
  }

  public List<Entry> read() throws IOException {
    return store.list(folder).stream().flatMap(file -> read(file.location()).stream()).toList();
  }

  private Optional<Entry> read(String file) {
    try (InputStream in = store.open(file);
        ObjectInputStream objects =
            new ObjectInputStream(new BufferedInputStream(new GZIPInputStream(in)))) {
      objects.setObjectInputFilter(ROWS_ONLY);
      Entry entry = (Entry) objects.readObject();
      // Reading to the end checks the checksum.
      return objects.read() < 0 ? Optional.of(entry) : Optional.empty();
    } catch (IOException | ClassNotFoundException | ClassCastException cutShortOrOfAnotherBuild) {
      return Optional.empty();
    }
  }

  public void add(Entry entry) {
    try (OutputStream out = store.create(folder + "/" + UUID.randomUUID());
        ObjectOutputStream objects =
            new ObjectOutputStream(new BufferedOutputStream(new GZIPOutputStream(out)))) {
      objects.writeObject(entry);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
