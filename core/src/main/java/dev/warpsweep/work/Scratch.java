package dev.warpsweep.work;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A temporary folder, deleted on closing. */
public record Scratch(Path path) implements Closeable {
  public static Scratch create() throws IOException {
    return new Scratch(Files.createTempDirectory("warpsweep-"));
  }

  @Override
  public void close() throws IOException {
    new LocalStore().delete(path.toString());
  }
}
