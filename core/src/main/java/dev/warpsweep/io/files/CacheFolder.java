package dev.warpsweep.io.files;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A bounded cache that processes share. An entry is a file or a folder named {@code KIND/KEY}, and
 * its time of modification is that of its last use. Past the bound, the least recently used go.
 *
 * <p>No entry goes that a running process may have used. The bytes of one lock file say which those
 * are: each process locks the byte whose number is the second in which it started, so a lock on all
 * bytes up to an entry's time can be had only if every running process is younger than that use.
 * Byte 0 is held for the length of each operation.
 */
public final class CacheFolder implements Closeable {
  private static final Map<Path, CacheFolder> OPEN = new ConcurrentHashMap<>();

  /** Trimming visits every entry, so it makes room for many. */
  private static final double TRIMMED_SHARE = 0.8;

  /** Keys hold a digest. Whatever else someone keeps in the folder is left alone. */
  private static final Pattern ENTRY =
      Pattern.compile("(\\w+-)?\\p{XDigit}{32}(\\.json)?|\\.partial-.*");

  private static final long DISK_BLOCK_BYTES = 4096;

  /** Writes an entry, as a file or a folder, at a path that is free. */
  public interface Filler {
    /** Returns the key, which may depend on what was written. */
    String fill(Path place) throws IOException;
  }

  private final Store disk = new LocalStore();
  private final Path home;
  private final long limitBytes;
  private final long startSecond;
  private @Nullable FileChannel locks;

  /** What the last trimming could not remove. */
  private long inUseBytes;

  CacheFolder(Path home, long limitBytes, Instant start) {
    this.home = home;
    this.limitBytes = limitBytes;
    // A file system's clock may lag a little.
    startSecond = start.getEpochSecond() - 1;
  }

  /** There is one for each folder, since closing any channel drops all of a process's locks. */
  public static CacheFolder at(Path home) {
    return OPEN.computeIfAbsent(
        home.toAbsolutePath().normalize(),
        path -> new CacheFolder(path, Caches.limitBytes(), Instant.now()));
  }

  /** An entry, which then stays for as long as this process runs. */
  public synchronized Optional<Path> use(String kind, String key) {
    Path entry = home.resolve(kind).resolve(key);
    if (!Files.exists(entry)) {
      return Optional.empty();
    }
    try (FileLock unused = lock()) {
      return Optional.of(Files.setLastModifiedTime(entry, FileTime.from(Instant.now())));
    } catch (IOException trimmedMeanwhileOrReadOnly) {
      return Optional.of(entry).filter(Files::exists);
    }
  }

  /**
   * Makes an entry appear whole, and returns it.
   *
   * @param sound whether an entry that is there already can stay, for whoever may be reading it
   */
  public Path add(String kind, Filler filler, Predicate<Path> sound) {
    Path partial = home.resolve(kind).resolve(".partial-" + UUID.randomUUID());
    try (Closeable unused = ExitCleanup.deleting(disk, partial.toString())) {
      Files.createDirectories(partial.getParent());
      announce();
      Path entry = partial.resolveSibling(filler.fill(partial));
      publish(partial, entry, sound);
      return entry;
    } catch (IOException e) {
      throw new UncheckedIOException(
          new IOException(
              "cannot write the cache " + home + " (" + e + "); XDG_CACHE_HOME moves it", e));
    }
  }

  @Override
  public synchronized void close() throws IOException {
    if (locks != null) {
      locks.close();
    }
  }

  /** From here on, what this process writes counts as in use. */
  private synchronized void announce() throws IOException {
    lock().close();
  }

  private synchronized void publish(Path partial, Path entry, Predicate<Path> sound)
      throws IOException {
    try (FileLock unused = lock()) {
      if (Files.exists(entry) && sound.test(entry)) {
        Files.setLastModifiedTime(entry, FileTime.from(Instant.now()));
        return;
      }
      disk.delete(entry.toString());
      Files.move(partial, entry);
      // The running total spares most commands a visit to every entry.
      FileChannel file = Objects.requireNonNull(locks);
      ByteBuffer total = ByteBuffer.allocate(Long.BYTES);
      long bytes = file.read(total, 0) < Long.BYTES ? -1 : total.getLong(0);
      bytes = bytes < 0 ? Long.MAX_VALUE : bytes + bytesOf(entry.toString());
      if (bytes > Math.max(limitBytes, (long) (inUseBytes / TRIMMED_SHARE))) {
        bytes = trim(file);
      }
      file.write(total.putLong(0, bytes).clear(), 0);
    }
  }

  /** Returns the size of what is left. */
  private long trim(FileChannel file) throws IOException {
    Map<Store.Item, Long> sizes =
        new TreeMap<>(
            Comparator.comparingLong(Store.Item::modifiedMs).thenComparing(Store.Item::location));
    for (Store.Item kind : disk.list(home.toString())) {
      for (Store.Item entry : disk.list(kind.location())) {
        if (ENTRY.matcher(entry.name()).matches()) {
          sizes.put(entry, bytesOf(entry.location()));
        }
      }
    }
    long bytes = sizes.values().stream().mapToLong(Long::longValue).sum();
    inUseBytes = 0;
    if (bytes <= limitBytes) {
      return bytes;
    }
    for (Map.Entry<Store.Item, Long> entry : sizes.entrySet()) {
      if (bytes <= TRIMMED_SHARE * limitBytes) {
        break;
      } else if (mayBeInUse(file, entry.getKey())) {
        inUseBytes = bytes;
        break;
      }
      disk.delete(entry.getKey().location());
      bytes -= entry.getValue();
    }
    return bytes;
  }

  private static boolean mayBeInUse(FileChannel file, Store.Item entry) throws IOException {
    try (FileLock noneIsOlder = file.tryLock(1, Math.max(1, entry.modifiedMs() / 1000), false)) {
      return noneIsOlder == null;
    } catch (OverlappingFileLockException byThisProcess) {
      return true;
    }
  }

  private long bytesOf(String entry) throws IOException {
    try {
      return disk.files(entry).values().stream()
          .mapToLong(file -> (file.bytes() / DISK_BLOCK_BYTES + 1) * DISK_BLOCK_BYTES)
          .sum();
    } catch (NoSuchFileException movedMeanwhile) {
      return 0;
    }
  }

  private synchronized FileLock lock() throws IOException {
    if (locks == null || !locks.isOpen()) {
      locks =
          FileChannel.open(
              home.resolve("lock"),
              StandardOpenOption.CREATE,
              StandardOpenOption.READ,
              StandardOpenOption.WRITE);
      locks.lock(startSecond, 1, true);
    }
    return locks.lock(0, 1, false);
  }
}
