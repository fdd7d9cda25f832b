package dev.warpsweep.io.files;

import dev.warpsweep.BadInputException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

/**
 * The folder that {@code --out} names. It notes what warpsweep wrote there, and touches no more.
 *
 * <pre>
 * .warpsweep/written    an empty file NAME=BYTES-CRC for each result, by which an edit shows
 * .warpsweep/incoming   the next results, until all of them are there
 * .warpsweep/finished   the journal of a sweep that has not ended
 * </pre>
 */
public final class OutputFolder {
  private final Store store;
  private final String folder;

  public OutputFolder(Store store, String folder) {
    this.store = store;
    this.folder = folder;
  }

  public Store store() {
    return store;
  }

  /** Where a sweep keeps what it has finished, until it is published. */
  public String journalFolder() {
    return own("finished");
  }

  /**
   * Refuses, before any work is done, a folder that cannot be made, or in which someone else has
   * one of these names.
   */
  public void checkFree(List<String> names) throws IOException {
    if (store.find(folder).filter(item -> !item.folder()).isPresent()) {
      throw new BadInputException("--out: " + folder + " is a file, expected a folder");
    } else if (!Store.isRemote(folder)) {
      Path nearest = LocalStore.path(folder).toAbsolutePath();
      while (!Files.exists(nearest)) {
        nearest = Objects.requireNonNull(nearest.getParent());
      }
      if (!Files.isDirectory(nearest) || !Files.isWritable(nearest)) {
        throw new BadInputException("--out: " + nearest + " is no folder that you can write to");
      }
      for (String name : names) {
        // No listing shows such a link, and publishing would stop at it half-way.
        Path place = LocalStore.path(folder).resolve(name);
        if (Files.isSymbolicLink(place) && !Files.exists(place)) {
          throw new BadInputException("--out: " + place + " is a link to nothing; remove it");
        }
      }
    }
    for (Store.Item item : store.list(folder)) {
      // Another run may replace the item and its claim just now, so a miss gets a second look.
      if (names.contains(item.name()) && !isFree(item.name()) && !isFree(item.name())) {
        throw new BadInputException(
            "--out: "
                + item.location()
                + " was not written by warpsweep, or was changed since; move it, or choose another folder");
      }
    }
  }

  /**
   * Ends a sweep by putting in what the local folder {@code ready} holds. Nothing is replaced until
   * all has been copied. Then the names in {@code last} leave first and arrive last, so that while
   * one of them is there, every result beside it is of the same sweep.
   */
  public void publish(Path ready, List<String> last) throws IOException {
    String incoming = own("incoming");
    try (Closeable unused = store.lock(own("lock"));
        Closeable unusedDeletion = ExitCleanup.deleting(store, incoming)) {
      store.delete(incoming);
      new LocalStore().copy(ready.toString(), store, incoming);
      moveIn(incoming, Comparator.comparing(last::indexOf));
      // The folder stays, since another sweep may be writing in it.
      for (Store.Item file : store.list(journalFolder())) {
        store.delete(file.location());
      }
    }
  }

  /** Moves in all that {@code staged}, a folder on the same file system, holds. The rest stays. */
  public void add(String staged) throws IOException {
    try (Closeable unused = store.lock(own("lock"))) {
      moveIn(staged, Comparator.naturalOrder());
    }
  }

  /** A new place in which to get ready what {@link #add} takes. The caller deletes it. */
  public String staging() {
    return own("staged-" + UUID.randomUUID());
  }

  /**
   * What is replaced ends up in {@code staged}. Old and new are both claimed, in case of a crash.
   */
  private void moveIn(String staged, Comparator<String> arrival) throws IOException {
    List<String> names = store.list(staged).stream().map(Store.Item::name).sorted(arrival).toList();
    checkFree(names);
    Set<String> claims = new HashSet<>();
    for (String name : names) {
      String claim = claim(staged, name);
      store.create(own("written/" + claim)).close();
      claims.add(claim);
    }
    for (String name : names.stream().sorted(arrival.reversed()).toList()) {
      if (store.find(folder + "/" + name).isPresent()) {
        store.move(folder + "/" + name, staged + "/.old-" + name);
      }
    }
    for (String name : names) {
      store.move(staged + "/" + name, folder + "/" + name);
    }
    for (Store.Item claim : store.list(own("written"))) {
      if (names.contains(claim.name().replaceFirst("=[\\d-]+$", ""))
          && !claims.contains(claim.name())) {
        store.delete(claim.location());
      }
    }
  }

  private boolean isFree(String name) throws IOException {
    return store.find(own("written/" + sizeClaim(folder, name))).isPresent()
        || store.find(own("written/" + claim(folder, name))).isPresent()
        || store.find(folder + "/" + name).isEmpty();
  }

  /** A table that executors wrote in parts may be too large for the driver to read. */
  private String claim(String parent, String name) throws IOException {
    String location = parent + "/" + name;
    boolean sizeOnly =
        Store.isRemote(location) && store.find(location).filter(Store.Item::folder).isPresent();
    return sizeClaim(parent, name) + (sizeOnly ? "" : "-" + store.checksum(location));
  }

  /** Also how warpsweep 0.1.0 claimed every result. */
  private String sizeClaim(String parent, String name) throws IOException {
    return name
        + "="
        + store.files(parent + "/" + name).values().stream().mapToLong(Store.Item::bytes).sum();
  }

  private String own(String name) {
    return folder + "/.warpsweep/" + name;
  }
}
