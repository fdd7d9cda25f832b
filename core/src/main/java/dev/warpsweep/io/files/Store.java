package dev.warpsweep.io.files;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;

/** A file system. A location is a local path or a URI, with {@code /} between its names. */
public interface Store {
  /** A file or folder that exists. */
  record Item(String location, boolean folder, long bytes, long modifiedMs) {
    public String name() {
      return location.substring(location.lastIndexOf('/') + 1);
    }
  }

  static boolean isRemote(String location) {
    return location.matches("(?s)[A-Za-z][\\w+.-]+:/.*") && !location.startsWith("file:");
  }

  Optional<Item> find(String location) throws IOException;

  /** What a folder holds, by name; nothing if it is not there. */
  List<Item> list(String folder) throws IOException;

  InputStream open(String file) throws IOException;

  /** Makes a file, and the folders above it. */
  OutputStream create(String file) throws IOException;

  /** Moves a file or folder to a place that is free. */
  void move(String from, String to) throws IOException;

  /** Deletes a file, or a folder with all that it holds, if it is there. */
  void delete(String location) throws IOException;

  /** Waits until no other process holds the lock that {@code file} stands for, and takes it. */
  Closeable lock(String file) throws IOException;

  /** Every file at or under a location, by its path from there: empty, or starting with a slash. */
  default Map<String, Item> files(String location) throws IOException {
    Map<String, Item> files = new TreeMap<>();
    find(location).filter(item -> !item.folder()).ifPresent(file -> files.put("", file));
    for (Item item : files.isEmpty() ? list(location) : List.<Item>of()) {
      Map<String, Item> below = item.folder() ? files(item.location()) : Map.of("", item);
      below.forEach((path, file) -> files.put("/" + item.name() + path, file));
    }
    return files;
  }

  /** Changes with the names and the contents of the {@link #files} at a location. */
  default long checksum(String location) throws IOException {
    CRC32 crc = new CRC32();
    for (Map.Entry<String, Item> file : files(location).entrySet()) {
      crc.update(file.getKey().getBytes(StandardCharsets.UTF_8));
      try (InputStream in = new CheckedInputStream(open(file.getValue().location()), crc)) {
        in.transferTo(OutputStream.nullOutputStream());
      }
    }
    return crc.getValue();
  }

  /** Copies a file or folder to another store. */
  default void copy(String from, Store store, String to) throws IOException {
    for (Map.Entry<String, Item> file : files(from).entrySet()) {
      try (InputStream in = open(file.getValue().location());
          OutputStream out = store.create(to + file.getKey())) {
        in.transferTo(out);
      }
    }
  }
}
