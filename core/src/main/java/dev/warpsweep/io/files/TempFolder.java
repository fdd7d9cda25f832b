package dev.warpsweep.io.files;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary folder, deleted on closing or by {@link ExitCleanup}. */
public final class TempFolder implements Closeable {
  private final Path path;
  private final Closeable deletion;

  private TempFolder(Path path) {
    this.path = path;
    deletion = ExitCleanup.deleting(new LocalStore(), path.toString());
  }

  public static TempFolder create() throws IOException {
    ExitCleanup.holdIfExiting();
    return new TempFolder(Files.createTempDirectory("warpsweep-"));
  }

  public Path path() {
    return path;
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
    deletion.close();
  }
}
