package dev.warpsweep.trace.store;

import dev.warpsweep.BadInputException;
import dev.warpsweep.io.files.ExitCleanup;
import dev.warpsweep.io.files.LocalStore;
import dev.warpsweep.io.parquet.Column;
import dev.warpsweep.io.parquet.EncodedColumn;
import dev.warpsweep.io.parquet.TableWriter;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Manifest;
import dev.warpsweep.trace.Trace;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Writes a trace as a stream: for each launch {@link #beginLaunch} and then its chunks in order,
 * and last {@link #finish}. The folder appears then, whole; closing before that leaves nothing.
 * Threads that capture in parallel each make their own {@link EncodedChunk}s, and take turns here.
 */
public final class TraceWriter implements AutoCloseable {
  private final Path folder;
  private final Path staging;
  private final Closeable stagingDeletion;
  private final Map<ChunkTable, TableWriter> tables = new EnumMap<>(ChunkTable.class);
  private final List<Code> codes = new ArrayList<>();
  private final List<LaunchTotals> launches = new ArrayList<>();
  private final List<ChunkIndex.Entry> chunks = new ArrayList<>();

  /** Will replace an earlier trace in {@code folder}, and refuses to replace anything else. */
  public TraceWriter(Path folder) {
    this.folder = folder.toAbsolutePath().normalize();
    requireReplaceable();
    staging = hiddenSibling();
    stagingDeletion = ExitCleanup.deleting(new LocalStore(), staging.toString());
    try {
      Files.createDirectories(staging);
      for (ChunkTable table : ChunkTable.values()) {
        Path file = Contents.tableFile(staging, table.label());
        tables.put(table, new TableWriter(LocalStore.output(file)));
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  /** Stores a whole trace. */
  public static TraceSummary write(Trace trace, Path folder) {
    try (TraceWriter writer = new TraceWriter(folder)) {
      for (int launch = 0; launch < trace.manifest().launches().size(); launch++) {
        writer.beginLaunch(trace.code(launch));
        trace.chunks(launch).forEachRemaining(writer::add);
      }
      return writer.finish(trace.manifest());
    }
  }

  public void beginLaunch(Code code) {
    if (!codes.contains(code)) {
      codes.add(code);
    }
    launches.add(new LaunchTotals(codes.indexOf(code), 0, 0, 0, 0));
  }

  public void add(Chunk chunk) {
    add(new EncodedChunk(codes.get(launches.get(launches.size() - 1).code()), chunk));
  }

  public void add(EncodedChunk chunk) {
    int launch = launches.size() - 1;
    int[] rows = new int[tables.size()];
    chunk.tables.forEach((table, columns) -> rows[table.ordinal()] = columns.get(0).rows());
    try {
      for (Map.Entry<ChunkTable, TableWriter> table : tables.entrySet()) {
        List<EncodedColumn> columns = new ArrayList<>(chunk.tables.get(table.getKey()));
        columns.add(0, EncodedColumn.constant("chunk", chunks.size(), columns.get(0).rows()));
        table.getValue().add(columns);
      }
    } catch (IOException e) {
      throw failure(e);
    }
    ChunkIndex.Entry entry = new ChunkIndex.Entry(launch, chunk.firstBlock, rows);
    chunks.add(entry);
    LaunchTotals before = launches.get(launch);
    launches.set(
        launch,
        new LaunchTotals(
            before.code(),
            before.chunks() + 1,
            before.blocks() + entry.blocks(),
            before.warpInstructions() + chunk.instructions,
            before.requests() + chunk.requests));
  }

  /** Completes the trace, whose chunks must hold just the blocks that the manifest says. */
  public TraceSummary finish(Manifest manifest) {
    try {
      Map<String, String> fingerprints = new TreeMap<>();
      for (Map.Entry<ChunkTable, TableWriter> table : tables.entrySet()) {
        fingerprints.put(table.getKey().label(), table.getValue().finish());
      }
      for (Map.Entry<String, List<Column>> table :
          Map.of(
                  CodeTables.INSTRUCTIONS, CodeTables.instructions(codes),
                  CodeTables.SITES, CodeTables.sites(codes),
                  ChunkIndex.TABLE, ChunkIndex.columns(chunks))
              .entrySet()) {
        Path file = Contents.tableFile(staging, table.getKey());
        fingerprints.put(table.getKey(), TableWriter.write(file, table.getValue()));
      }
      long bytes = 0;
      for (Path file : files(staging)) {
        bytes += Files.size(file);
      }
      List<Integer> stretches = codes.stream().map(code -> code.stretches().size()).toList();
      // So that the digest does not depend on the order of a hash map.
      Manifest sorted = manifest.with(manifest.launches(), new TreeMap<>(manifest.sources()));
      Contents contents = new Contents(sorted, launches, stretches, bytes, fingerprints);
      ChunkIndex.checkCoverage(chunks, contents.checked());
      TraceSummary summary =
          TraceSummary.of(Contents.JSON.write(staging.resolve(Contents.FILE), contents));
      publish();
      return summary;
    } catch (IOException e) {
      throw failure(e);
    }
  }

  @Override
  public void close() {
    try {
      try {
        stagingDeletion.close();
      } finally {
        for (TableWriter table : tables.values()) {
          table.close();
        }
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private void publish() throws IOException {
    try {
      Files.move(staging, folder, StandardCopyOption.ATOMIC_MOVE);
    } catch (FileSystemException occupied) {
      requireReplaceable();
      // Another process may just have captured the same trace, and a third be reading it.
      if (!holdsTheSame()) {
        Path old = hiddenSibling();
        Files.move(folder, old, StandardCopyOption.ATOMIC_MOVE);
        Files.move(staging, folder, StandardCopyOption.ATOMIC_MOVE);
        new LocalStore().delete(old.toString());
      }
    }
  }

  private boolean holdsTheSame() throws IOException {
    for (Path file : files(staging)) {
      Path other = folder.resolve(file.getFileName());
      if (!Files.exists(other) || Files.mismatch(file, other) >= 0) {
        return false;
      }
    }
    return true;
  }

  private void requireReplaceable() {
    try {
      if (Files.exists(folder)
          && !(Files.isDirectory(folder)
              && (files(folder).isEmpty() || StoredTrace.isTrace(folder))
              && files(folder).stream().allMatch(StoredTrace::isPart))) {
        throw new BadInputException(
            folder + " holds something other than a trace: expected a new or empty folder");
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private Path hiddenSibling() {
    return folder.resolveSibling(".partial-" + UUID.randomUUID());
  }

  private static List<Path> files(Path folder) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }

  private UncheckedIOException failure(IOException cause) {
    return new UncheckedIOException("cannot write the trace " + folder + ": " + cause, cause);
  }
}
