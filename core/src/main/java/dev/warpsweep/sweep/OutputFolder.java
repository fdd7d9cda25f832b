package dev.warpsweep.sweep;

import dev.warpsweep.BadInputException;
import dev.warpsweep.work.LocalStore;
import dev.warpsweep.work.Store;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The folder that {@code --out} names. It lists what warpsweep wrote there, and touches no more.
 *
 * <pre>
 * .warpsweep/written    the names of the last results, one a line
 * .warpsweep/incoming   the next results, until all of them are there
 * .warpsweep/finished   the {@link Journal} of a sweep that has not ended
 * </pre>
 */
public final class OutputFolder {
  private final Store store;
  private final String folder;

  public OutputFolder(Store store, String folder) {
    this.store = store;
    this.folder = folder;
  }

  Journal journal() {
    return new Journal(store, own("finished"));
  }

  /** Refuses, before any work is done, a folder in which someone else has one of these names. */
  public void checkFree(List<String> names) throws IOException {
    if (store.find(folder).filter(item -> !item.folder()).isPresent()) {
      throw new BadInputException("--out: " + folder + " is a file, expected a folder");
    }
    Set<String> ours = written();
    for (Store.Item item : store.list(folder)) {
      if (names.contains(item.name()) && !ours.contains(item.name())) {
        throw new BadInputException(
            "--out: "
                + item.location()
                + " was not written by warpsweep; move it, or choose another folder");
      }
    }
  }

  /**
   * Replaces the last results by what {@code ready} holds. Nothing is touched until all has been
   * copied. Then the names in {@code last} leave first and arrive last, so that while one of them
   * is there, every result beside it is of the same sweep.
   */
  public void publish(Path ready, List<String> last) throws IOException {
    Store local = new LocalStore();
    Comparator<String> arrival = Comparator.comparing(last::indexOf);
    List<String> names =
        local.list(ready.toString()).stream().map(Store.Item::name).sorted(arrival).toList();
    String incoming = own("incoming");
    try (Closeable unused = store.lock(own("lock"))) {
      checkFree(names);
      try {
        store.delete(incoming);
        local.copy(ready.toString(), store, incoming + "/results");
        Set<String> old = written();
        // Claiming old and new names at once lets a later run clear up after a crash.
        claim(Stream.concat(old.stream(), names.stream()).toList());
        for (String name : old.stream().sorted(arrival.reversed()).toList()) {
          store.delete(folder + "/" + name);
        }
        for (String name : names) {
          store.move(incoming + "/results/" + name, folder + "/" + name);
        }
        claim(names);
        journal().clear();
      } finally {
        store.delete(incoming);
      }
    }
  }

  /** Moves in all that {@code staged}, a folder on the same file system, holds. The rest stays. */
  public void add(String staged) throws IOException {
    List<String> names = store.list(staged).stream().map(Store.Item::name).toList();
    try (Closeable unused = store.lock(own("lock"))) {
      checkFree(names);
      claim(Stream.concat(written().stream(), names.stream()).distinct().toList());
      for (String name : names) {
        if (store.find(folder + "/" + name).isPresent()) {
          store.move(folder + "/" + name, staged + "/.old-" + name);
        }
        store.move(staged + "/" + name, folder + "/" + name);
      }
    }
  }

  /** A new place in which to get ready what {@link #add} takes. The caller deletes it. */
  public String staging() {
    return own("staged-" + UUID.randomUUID());
  }

  private void claim(List<String> names) throws IOException {
    try (OutputStream out = store.create(own("incoming/written"))) {
      out.write(String.join("\n", names).getBytes(StandardCharsets.UTF_8));
    }
    store.delete(own("written"));
    store.move(own("incoming/written"), own("written"));
  }

  private Set<String> written() throws IOException {
    if (store.find(own("written")).isEmpty()) {
      return Set.of();
    }
    try (InputStream in = store.open(own("written"))) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(name -> name.matches("\\w[\\w.-]*"))
          .collect(Collectors.toSet());
    }
  }

  private String own(String name) {
    return folder + "/.warpsweep/" + name;
  }
}
