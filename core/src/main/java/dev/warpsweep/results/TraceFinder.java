package dev.warpsweep.results;

import dev.warpsweep.BadInputException;
import dev.warpsweep.io.files.Store;
import dev.warpsweep.io.files.Stores;
import dev.warpsweep.io.files.TempFolder;
import dev.warpsweep.trace.Trace;
import dev.warpsweep.trace.store.StoredTrace;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Opens the traces that rows were made from, wherever they lie. Threads may share it. */
public final class TraceFinder implements Function<Subject, Trace>, Closeable {
  /** Traces on another file system are copied here to be read, if they are no larger than this. */
  private static final long MOST_COPIED_BYTES = 32 << 20;

  private final Stores stores;
  private final TempFolder copies;
  private final Map<Subject, Trace> opened = new ConcurrentHashMap<>();

  public TraceFinder(Stores stores) throws IOException {
    this.stores = stores;
    copies = TempFolder.create();
  }

  /** Opens a row's trace from a folder on this machine, unless another has taken its place. */
  public static StoredTrace open(Subject subject, Path folder) {
    if (!Files.isDirectory(folder)) {
      throw new BadInputException(
          "The trace of "
              + subject.workload()
              + " "
              + subject.variant()
              + " is no longer at '"
              + subject.trace()
              + "'; sweep again");
    }
    StoredTrace trace = StoredTrace.open(folder);
    if (!trace.summary().digest().equals(subject.traceDigest())) {
      throw new BadInputException(subject.trace() + " has changed since the sweep; sweep again");
    }
    return trace;
  }

  @Override
  public Trace apply(Subject subject) {
    return opened.computeIfAbsent(subject, unused -> open(subject, local(subject.trace())));
  }

  @Override
  public void close() throws IOException {
    copies.close();
  }

  private Path local(String location) {
    try {
      if (Store.isRemote(location)
          && stores.store(location).files(location).values().stream()
                  .mapToLong(Store.Item::bytes)
                  .sum()
              > MOST_COPIED_BYTES) {
        throw new BadInputException(location + " is too large to copy to the driver");
      }
      return copies.local(stores.store(location), location);
    } catch (IOException e) {
      throw new BadInputException("cannot read " + location + ": " + e.getMessage(), e);
    }
  }
}
