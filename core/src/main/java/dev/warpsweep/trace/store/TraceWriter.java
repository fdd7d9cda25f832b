package dev.warpsweep.trace.store;

import dev.warpsweep.BadInputException;
import dev.warpsweep.io.files.ExitCleanup;
import dev.warpsweep.io.files.LocalStore;
import dev.warpsweep.io.parquet.Column;
import dev.warpsweep.io.parquet.EncodedColumn;
import dev.warpsweep.io.parquet.TableWriter;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.Manifest;
import dev.warpsweep.trace.PageRange;
import dev.warpsweep.trace.Trace;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a trace as a stream: for each launch {@link #beginLaunch} and then its chunks in order, or
 * {@link #repeatLaunch}, and last {@link #finish}. The folder appears then, whole; closing before
 * that leaves nothing. Threads that capture in parallel each make their own {@link EncodedChunk}s,
 * and take turns here.
 */
public final class TraceWriter implements AutoCloseable {
  private final Path folder;
  private final Path staging;
  private final Closeable stagingDeletion;
  private final Map<ChunkTable, TableWriter> tables = new EnumMap<>(ChunkTable.class);
  private final Map<Code, Integer> codeNumbers = new LinkedHashMap<>();
  private final List<LaunchTotals> launches = new ArrayList<>();
  private final List<ChunkIndex.Entry> chunks = new ArrayList<>();

  /** For each launch of the program, its place in {@link #launches}. */
  private final List<Integer> order = new ArrayList<>();

  private @Nullable OutputStream pages;
  private long pageBytes;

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
        if (trace.firstEqual(launch) < launch) {
          writer.repeatLaunch(trace.firstEqual(launch));
        } else {
          writer.beginLaunch(trace.code(launch));
          trace.chunks(launch).forEachRemaining(writer::add);
        }
      }
      return writer.finish(trace.manifest());
    }
  }

  /** A launch that {@linkplain Launch#untraced could not be traced} has any code and no chunks. */
  public void beginLaunch(Code code) {
    int number = codeNumbers.computeIfAbsent(code, unused -> codeNumbers.size());
    order.add(launches.size());
    launches.add(new LaunchTotals(number, 0, 0, 0, 0));
  }

  /** Takes back the launch that was begun last, with its chunks. */
  public void discardLaunch() {
    order.remove(order.size() - 1);
    LaunchTotals discarded = launches.remove(launches.size() - 1);
    if (launches.stream().noneMatch(launch -> launch.code() == discarded.code())) {
      codeNumbers.values().remove(discarded.code());
    }
    for (int chunk = 0; chunk < discarded.chunks(); chunk++) {
      int[] rows = chunks.remove(chunks.size() - 1).rows();
      tables.forEach(
          (table, writer) -> {
            if (rows[table.ordinal()] > 0) {
              writer.discardRowGroup();
            }
          });
    }
  }

  /** Adds a launch that equals an earlier one in the manifest, and has its code and its blocks. */
  public void repeatLaunch(int earlier) {
    order.add(order.get(earlier));
  }

  public void add(Chunk chunk) {
    add(new EncodedChunk(chunk));
  }

  public void add(EncodedChunk chunk) {
    int launch = launches.size() - 1;
    long firstPageByte = pageBytes;
    int[] rows = new int[tables.size()];
    chunk.tables.forEach((table, columns) -> rows[table.ordinal()] = columns.get(0).rows());
    try {
      for (Map.Entry<ChunkTable, TableWriter> table : tables.entrySet()) {
        List<EncodedColumn> columns = new ArrayList<>(chunk.tables.get(table.getKey()));
        columns.add(0, EncodedColumn.constant("chunk", chunks.size(), columns.get(0).rows()));
        table.getValue().add(columns);
      }
      for (PageRange range : chunk.pages) {
        if (pages == null) {
          pages = new BufferedOutputStream(Files.newOutputStream(staging.resolve(Contents.PAGES)));
        }
        range.copyTo(pages);
        pageBytes += range.bytes();
      }
    } catch (IOException e) {
      throw failure(e);
    }
    ChunkIndex.Entry entry =
        new ChunkIndex.Entry(launch, chunk.firstBlock, chunk.blocks, firstPageByte, rows);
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
      if (pages != null) {
        pages.close();
      }
      List<Code> codes = List.copyOf(codeNumbers.keySet());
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
      Manifest sorted = manifest.with(storedLaunches(manifest), new TreeMap<>(manifest.sources()));
      Contents contents =
          new Contents(
              sorted,
              order.size() == launches.size() ? List.of() : order,
              launches,
              stretches,
              bytes,
              fingerprints);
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
        if (pages != null) {
          pages.close();
        }
      }
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private List<Launch> storedLaunches(Manifest manifest) {
    Flaw.unless(manifest.launches().size() == order.size(), "a wrong number of launches");
    List<Launch> stored = new ArrayList<>();
    for (int launch = 0; launch < order.size(); launch++) {
      Launch own = manifest.launches().get(launch);
      if (order.get(launch) == stored.size()) {
        stored.add(own);
      }
      Flaw.unless(stored.get(order.get(launch)).equals(own), "a launch unlike the one it repeats");
    }
    return stored;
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
