package dev.warpsweep.trace;

import dev.warpsweep.BadInputException;
import java.io.EOFException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file of script pages, which threads may share: a stored trace's, or a temporary one that takes
 * what recorders cannot keep in memory. It is closed when no script refers to it any more.
 */
public final class PageFile {
  /** A temporary file takes no more after this, so that its space comes back once it is unused. */
  private static final long TEMPORARY_BYTES = 256 << 20;

  private static @Nullable PageFile temporary;

  private final Path path;

  // Not a channel: interrupting one thread would close that for all the others.
  private final RandomAccessFile file;
  private long size;

  private PageFile(Path path, String mode) throws IOException {
    this.path = path;
    file = new RandomAccessFile(path.toFile(), mode);
  }

  public static PageFile open(Path path) {
    try {
      return new PageFile(path, "r");
    } catch (IOException e) {
      throw new BadInputException("cannot read " + e.getMessage(), e);
    }
  }

  /** The file to append to. It has no name, so nothing is left of it however the process ends. */
  static synchronized PageFile temporary() {
    try {
      if (temporary == null || temporary.size() > TEMPORARY_BYTES) {
        temporary = new PageFile(Files.createTempFile("warpsweep-", ".pages"), "rw");
        Files.delete(temporary.path);
      }
      return temporary;
    } catch (IOException e) {
      throw new UncheckedIOException("cannot make a temporary file for a long script: " + e, e);
    }
  }

  private synchronized long size() {
    return size;
  }

  /** Returns where the bytes start. */
  synchronized long append(byte[] bytes) {
    try {
      file.seek(size);
      file.write(bytes);
      size += bytes.length;
      return size - bytes.length;
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write " + path + ": " + e.getMessage(), e);
    }
  }

  synchronized byte[] read(long offset, int length) {
    try {
      byte[] bytes = new byte[length];
      file.seek(offset);
      file.readFully(bytes);
      return bytes;
    } catch (EOFException e) {
      throw damaged("it is cut short", e);
    } catch (IOException e) {
      throw new UncheckedIOException("cannot read " + path + ": " + e.getMessage(), e);
    }
  }

  BadInputException damaged(String found, @Nullable Exception cause) {
    String message = path + " is damaged: " + found;
    return cause == null ? new BadInputException(message) : new BadInputException(message, cause);
  }
}
