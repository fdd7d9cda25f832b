package dev.warpsweep.trace.store;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warpsweep.BadInputException;
import dev.warpsweep.Digests;
import dev.warpsweep.io.json.SealedJson;
import dev.warpsweep.io.parquet.Column;
import dev.warpsweep.io.parquet.TableReader;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Manifest;
import dev.warpsweep.trace.Trace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A trace in a folder. Opening it reads the manifest alone; it holds no file open, and threads may
 * share it. Whatever is wrong with it shows as a {@link BadInputException} that names the file, at
 * the latest when the chunk concerned is asked for.
 */
public final class StoredTrace implements Trace {
  public static final String MANIFEST = Contents.FILE;

  private static final List<String> MARKS = List.of(MANIFEST, "origins.parquet", "scripts.parquet");
  private static final Set<String> TABLES =
      Stream.concat(
              Stream.of(ChunkTable.values()).map(ChunkTable::label),
              Stream.of(CodeTables.INSTRUCTIONS, CodeTables.SITES, ChunkIndex.TABLE))
          .collect(Collectors.toUnmodifiableSet());

  private final Path folder;
  private final Contents contents;
  private final TraceSummary summary;
  private @Nullable Tables tables;

  /** The footers. {@code groups} gives each table's row group for each chunk, or -1. */
  private record Tables(
      List<Code> codes,
      List<ChunkIndex.Entry> chunks,
      int[] firstChunk,
      List<TableReader> readers,
      int[][] groups) {}

  /** A block's cost, as the index gives it. */
  public record BlockCost(int chunk, long warpInstructions, long requests) {}

  private StoredTrace(Path folder, SealedJson.Sealed<Contents> sealed) {
    this.folder = folder;
    contents = Flaw.locate(folder, "its manifest", sealed.contents()::checked);
    summary = TraceSummary.of(sealed);
  }

  public static StoredTrace open(Path folder) {
    if (!isTrace(folder)) {
      throw new BadInputException(
          folder
              + " is not a trace: expected a folder with "
              + Contents.FILE
              + " and Parquet tables");
    }
    return new StoredTrace(folder, Contents.JSON.read(folder.resolve(Contents.FILE)));
  }

  /**
   * Whether a folder is a trace, or the remains of one: it has two of the files that mark one. A
   * trace that is still being written is none.
   */
  public static boolean isTrace(Path folder) {
    return !String.valueOf(folder.getFileName()).startsWith(".partial-")
        && isTrace(
            MARKS.stream().filter(name -> Files.isRegularFile(folder.resolve(name))).toList());
  }

  /** The same for a folder on another file system, given the names in it. */
  public static boolean isTrace(List<String> names) {
    return MARKS.stream().filter(names::contains).count() >= 2;
  }

  /** From a folder that need hold no more than the {@link #MANIFEST}. */
  public static TraceSummary summaryOf(Path folder) {
    return new StoredTrace(folder, Contents.JSON.read(folder.resolve(MANIFEST))).summary;
  }

  static boolean isPart(Path file) {
    return file.endsWith(Contents.FILE)
        || TABLES.stream().anyMatch(table -> file.endsWith(table + ".parquet"));
  }

  /** Equal for traces that differ only in what their variants are called and were made from. */
  public String namelessDigest() {
    ObjectNode all = SealedJson.MAPPER.valueToTree(contents);
    all.withObjectProperty("trace")
        .remove(List.of("workload", "variant", "params", "swept", "problem", "group", "sources"))
        .withObjectProperty("capture")
        .remove("kernel_hash");
    return Digests.of(all.toString());
  }

  public TraceSummary summary() {
    return summary;
  }

  @Override
  public Manifest manifest() {
    return contents.trace();
  }

  @Override
  public Code code(int launch) {
    return tables().codes.get(contents.launchTotals().get(launch).code());
  }

  @Override
  public Iterator<Chunk> chunks(int launch) {
    int[] first = tables().firstChunk;
    return IntStream.range(first[launch], first[launch + 1]).mapToObj(this::chunk).iterator();
  }

  /** Reads one chunk alone. Chunks are numbered through the whole trace. */
  public Chunk chunk(int chunk) {
    ChunkIndex.Entry entry = tables().chunks.get(chunk);
    int warpsPerBlock = manifest().launches().get(entry.launch()).warpsPerBlock();
    ChunkDecoder decoder =
        new ChunkDecoder(code(entry.launch()), (table, name) -> column(chunk, table, name));
    return Flaw.locate(
        folder,
        "chunk " + chunk,
        () -> decoder.decode(entry.firstBlock(), entry.blocks(), warpsPerBlock));
  }

  /** Looks a block up in the index; empty if the trace is a sample that leaves it out. */
  public Optional<BlockCost> find(int launch, long block) {
    for (int chunk = tables().firstChunk[launch];
        chunk < tables().firstChunk[launch + 1];
        chunk++) {
      ChunkIndex.Entry entry = tables().chunks.get(chunk);
      long row = block - entry.firstBlock();
      if (row >= 0 && row < entry.blocks()) {
        return Optional.of(
            new BlockCost(
                chunk,
                column(chunk, ChunkTable.BLOCKS, "warp_instructions").longs()[(int) row],
                column(chunk, ChunkTable.BLOCKS, "requests").longs()[(int) row]));
      }
    }
    return Optional.empty();
  }

  private Column column(int chunk, ChunkTable table, String name) {
    Tables open = tables();
    return open.readers.get(table.ordinal()).column(open.groups[table.ordinal()][chunk], name);
  }

  private synchronized Tables tables() {
    if (tables == null) {
      tables = Flaw.locate(folder, "its table of chunks", this::readTables);
    }
    return tables;
  }

  private Tables readTables() {
    List<ChunkIndex.Entry> chunks = ChunkIndex.read(reader(ChunkIndex.TABLE));
    ChunkIndex.checkCoverage(chunks, contents);
    int[] firstChunk = new int[summary.launches().size() + 1];
    for (int launch = 1; launch < firstChunk.length; launch++) {
      firstChunk[launch] = firstChunk[launch - 1] + summary.launches().get(launch - 1).chunks();
    }
    List<TableReader> readers = Stream.of(ChunkTable.values()).map(t -> reader(t.label())).toList();
    int[][] groups = new int[readers.size()][chunks.size()];
    for (int table = 0; table < readers.size(); table++) {
      int next = 0;
      for (int chunk = 0; chunk < chunks.size(); chunk++) {
        int rows = chunks.get(chunk).rows()[table];
        Flaw.unless(rows == 0 || readers.get(table).rows(next) == rows, "a wrong count of rows");
        groups[table][chunk] = rows == 0 ? -1 : next++;
      }
    }
    List<Code> codes =
        CodeTables.read(
            reader(CodeTables.INSTRUCTIONS), reader(CodeTables.SITES), contents.codeStretches());
    return new Tables(codes, chunks, firstChunk, readers, groups);
  }

  private TableReader reader(String table) {
    return new TableReader(
        Contents.tableFile(folder, table), contents.tables().getOrDefault(table, ""));
  }
}
