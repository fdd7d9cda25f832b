package dev.warpsweep.io.files;

import dev.warpsweep.BadInputException;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** This machine's disk. */
public final class LocalStore implements Store {
  /** Takes a path or a {@code file:} URI. */
  public static Path path(String location) {
    try {
      return location.startsWith("file:/")
          ? Path.of(URI.create(location.replace(" ", "%20")))
          : Path.of(location);
    } catch (IllegalArgumentException e) {
      throw new BadInputException(location + ": not a usable path (" + e.getMessage() + ")", e);
    }
  }

  @Override
  public Optional<Item> find(String location) throws IOException {
    Path path = path(location);
    if (!Files.exists(path)) {
      return Optional.empty();
    }
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      return Optional.of(
          new Item(
              path.toString(),
              file.isDirectory(),
              file.size(),
              file.lastModifiedTime().toMillis()));
    } catch (NoSuchFileException deletedMeanwhile) {
      return Optional.empty();
    }
  }

  @Override
  public List<Item> list(String folder) throws IOException {
    List<Item> items = new ArrayList<>();
    if (Files.isDirectory(path(folder))) {
      try (Stream<Path> paths = Files.list(path(folder))) {
        for (Path path : paths.sorted().toList()) {
          find(path.toString()).ifPresent(items::add);
        }
      }
    }
    return items;
  }

  @Override
  public InputStream open(String file) throws IOException {
    return Files.newInputStream(path(file));
  }

  @Override
  public OutputStream create(String file) throws IOException {
    return new NamedOutput(withFolders(file));
  }

  /** Makes a file in a folder that exists. An error in writing names the file. */
  public static OutputStream output(Path file) throws IOException {
    return new NamedOutput(file);
  }

  /** Writes a whole file through {@link #output}. */
  public static void write(Path file, byte[] bytes) throws IOException {
    try (OutputStream out = output(file)) {
      out.write(bytes);
    }
  }

  public static void write(Path file, String text) throws IOException {
    write(file, text.getBytes(StandardCharsets.UTF_8));
  }

  @Override
  public void move(String from, String to) throws IOException {
    Files.move(path(from), path(to));
  }

  @Override
  public void delete(String location) throws IOException {
    if (Files.exists(path(location), LinkOption.NOFOLLOW_LINKS)) {
      try (Stream<Path> paths = Files.walk(path(location))) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(path);
        }
      }
    }
  }

  @Override
  public Closeable lock(String file) throws IOException {
    FileChannel channel =
        FileChannel.open(withFolders(file), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    channel.lock();
    return channel;
  }

  private static Path withFolders(String file) throws IOException {
    ExitCleanup.holdIfExiting();
    Path path = path(file).toAbsolutePath();
    Path folder = Objects.requireNonNull(path.getParent());
    if (!Files.isDirectory(folder)) {
      Files.createDirectories(folder);
    }
    return path;
  }
}
