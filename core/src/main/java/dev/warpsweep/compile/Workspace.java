package dev.warpsweep.compile;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A temporary folder for the tools' files, removed on closing. */
public final class Workspace implements AutoCloseable {
  private final Path folder;

  public Workspace() throws IOException {
    folder = Files.createTempDirectory("warpsweep-");
  }

  public Path folder() {
    return folder;
  }

  Path file(String name) {
    return folder.resolve(name);
  }

  @Override
  public void close() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    Files.delete(folder);
  }
}
