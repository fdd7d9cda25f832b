package dev.warpsweep.export;

import dev.warpsweep.BadInputException;
import dev.warpsweep.io.files.ExitCleanup;
import dev.warpsweep.io.files.LocalStore;
import dev.warpsweep.io.files.OutputFolder;
import dev.warpsweep.io.files.Store;
import dev.warpsweep.results.ResultFiles;
import dev.warpsweep.sweep.workers.Platform;
import dev.warpsweep.sweep.workers.RemoteFiles;
import dev.warpsweep.sweep.workers.Workers;
import java.io.Closeable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes pieces out of sight, on the file system that they are for, and moves them into place. */
public final class Export implements Closeable {
  private static final Pattern UNSAFE = Pattern.compile("^[._]|[^\\w.-]");

  private final Platform platform;
  private final @Nullable String master;
  private final String out;
  private final Store store;
  private @Nullable Workers workers;

  public Export(Platform platform, @Nullable String master, String out) {
    this.platform = platform;
    this.master = master;
    this.out =
        Store.isRemote(out)
            ? out.replaceFirst("/+$", "")
            : LocalStore.path(out).toAbsolutePath().normalize().toString();
    store = platform.store(out);
  }

  /** Any text as one name in a path, escaped as Spark and pyarrow expect of a partition's value. */
  static String fileName(String text) {
    return UNSAFE
        .matcher(text)
        .replaceAll(
            unsafe ->
                HexFormat.of()
                    .withPrefix("%")
                    .withUpperCase()
                    .formatHex(unsafe.group().getBytes(StandardCharsets.UTF_8)));
  }

  /** Replaces what an earlier export wrote under the same names, and leaves its other tables. */
  public long toFolder(List<Piece> pieces) throws IOException {
    if (store.find(out + "/" + ResultFiles.METADATA).isPresent()) {
      throw new BadInputException(
          "--out: "
              + out
              + " holds a sweep's results; expected a folder of its own, such as "
              + out
              + "/dataset");
    }
    OutputFolder folder = new OutputFolder(store, out);
    folder.checkFree(pieces.stream().map(Piece::name).toList());
    String staging = folder.staging();
    try (Closeable unused = ExitCleanup.deleting(store, staging)) {
      long rows = 0;
      for (Piece piece : pieces) {
        rows += piece.writeFolder(store, staging + "/" + piece.name(), this::workers);
      }
      dropLostAttempts(staging);
      folder.add(staging);
      return rows;
    }
  }

  /** A lone file bears no mark of who wrote it, so it is never replaced. */
  public long toFile(Piece piece) throws IOException {
    String parent = out.substring(0, out.lastIndexOf('/'));
    requireFree(out);
    String staging = parent + "/.partial-" + UUID.randomUUID();
    try (Closeable unused = ExitCleanup.deleting(store, staging)) {
      long rows = piece.writeFile(store, staging + out.substring(parent.length()), this::workers);
      dropLostAttempts(staging);
      List<Store.Item> files = store.list(staging);
      for (Store.Item file : files) {
        requireFree(parent + "/" + file.name());
      }
      for (Store.Item file : files) {
        store.move(file.location(), parent + "/" + file.name());
      }
      return rows;
    }
  }

  @Override
  public void close() {
    if (workers != null) {
      workers.close();
    }
  }

  /** A task that was killed while it sent its part has left the beginning of it. */
  private void dropLostAttempts(String staging) throws IOException {
    for (Store.Item file : store.files(staging).values()) {
      if (file.name().startsWith(RemoteFiles.ATTEMPT)) {
        store.delete(file.location());
      }
    }
  }

  private void requireFree(String file) throws IOException {
    if (store.find(file).isPresent()) {
      throw new BadInputException("--out: " + file + " exists; delete it, or choose another name");
    }
  }

  /** Started only if a table takes a replay. */
  private Workers workers() {
    if (workers == null) {
      workers = platform.start(master);
    }
    if (!workers.shareDisk() && !Store.isRemote(out)) {
      throw new BadInputException(
          "--out: executors write the export themselves, so it must be a URI that they all reach, such as hdfs://...");
    }
    return workers;
  }
}
