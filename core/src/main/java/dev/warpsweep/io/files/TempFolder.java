package dev.warpsweep.io.files;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary folder, deleted on closing. */
public record TempFolder(Path path) implements Closeable {
  public static TempFolder create() throws IOException {
    return new TempFolder(Files.createTempDirectory("warpsweep-"));
  }

  public Path file(String name) {
    return path.resolve(name);
  }

  /** A file or folder as a path on this machine: itself, or else a copy in here. */
  public Path local(Store store, String location) throws IOException {
    if (!Store.isRemote(location)) {
      return LocalStore.path(location);
    }
    Path copy = Files.createTempDirectory(path, "copy").resolve("copy");
    store.copy(location, new LocalStore(), copy.toString());
    return copy;
  }

  @Override
  public void close() throws IOException {
    new LocalStore().delete(path.toString());
  }
}
