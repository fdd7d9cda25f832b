package dev.warpsweep.spark;

import dev.warpsweep.BadInputException;
import dev.warpsweep.io.files.Store;
import java.io.Closeable;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;
import org.apache.hadoop.ipc.RemoteException;

/** HDFS, an object store, or any other file system on Hadoop's class path. */
record HadoopStore(Configuration configuration) implements Store {
  /**
   * A lock is a file, which a killed process leaves behind. Results take seconds to put in place.
   */
  private static final Duration ABANDONED_AFTER = Duration.ofMinutes(5);

  @Override
  public Optional<Item> find(String location) throws IOException {
    try {
      return Optional.of(item(system(location).getFileStatus(new Path(location))));
    } catch (FileNotFoundException absent) {
      return Optional.empty();
    }
  }

  @Override
  public List<Item> list(String folder) throws IOException {
    try {
      return Stream.of(system(folder).listStatus(new Path(folder)))
          .map(HadoopStore::item)
          .sorted(Comparator.comparing(Item::name))
          .toList();
    } catch (FileNotFoundException absent) {
      return List.of();
    }
  }

  @Override
  public InputStream open(String file) throws IOException {
    return system(file).open(new Path(file));
  }

  @Override
  public OutputStream create(String file) throws IOException {
    return system(file).create(new Path(file));
  }

  @Override
  public void move(String from, String to) throws IOException {
    if (!system(from).rename(new Path(from), new Path(to))) {
      throw new IOException("cannot move " + from + " to " + to);
    }
  }

  @Override
  public void delete(String location) throws IOException {
    system(location).delete(new Path(location), true);
  }

  @Override
  public Closeable lock(String file) throws IOException {
    while (true) {
      try {
        system(file).create(new Path(file), false).close();
        return () -> delete(file);
      } catch (FileAlreadyExistsException | RemoteException e) {
        if (e instanceof RemoteException remote
            && !remote.getClassName().endsWith("AlreadyBeingCreatedException")) {
          throw e;
        }
        long abandonedMs = System.currentTimeMillis() - ABANDONED_AFTER.toMillis();
        if (find(file).filter(lock -> lock.modifiedMs() < abandonedMs).isPresent()) {
          delete(file);
        }
        LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
      }
    }
  }

  private FileSystem system(String location) throws IOException {
    try {
      return new Path(location).getFileSystem(configuration);
    } catch (UnsupportedFileSystemException | RuntimeException e) {
      throw new BadInputException(
          location + ": Hadoop cannot open this file system (" + e.getMessage() + ")", e);
    }
  }

  private static Item item(FileStatus file) {
    return new Item(
        file.getPath().toString(), file.isDirectory(), file.getLen(), file.getModificationTime());
  }
}
