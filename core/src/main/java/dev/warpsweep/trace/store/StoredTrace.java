package dev.warpsweep.trace.store;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warpsweep.BadInputException;
import dev.warpsweep.Digests;
import dev.warpsweep.io.json.SealedJson;
import dev.warpsweep.io.parquet.TableReader;
import dev.warpsweep.trace.BlockWork;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.Manifest;
import dev.warpsweep.trace.PageFile;
import dev.warpsweep.trace.Trace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A trace in a folder. Opening it reads the manifest alone; it holds no file open but that of its
 * pages, and threads may share it. Whatever is wrong with it shows as a {@link BadInputException}
 * that names the file, at the latest when the chunk concerned is asked for.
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

  /** For each stored launch, the first launch of the program that is it. */
  private final int[] firstUse;

  private @Nullable Tables tables;
  private @Nullable PageFile pages;

  /** The footers. {@code firstChunk} has an entry for each stored launch, and one for the end. */
  private record Tables(List<Code> codes, List<ChunkColumns> chunks, int[] firstChunk) {}

  private StoredTrace(Path folder, SealedJson.Sealed<Contents> sealed) {
    this.folder = folder;
    contents = Flaw.locate(folder, "its manifest", sealed.contents()::checked);
    summary = TraceSummary.of(sealed);
    firstUse = new int[contents.launchTotals().size()];
    for (int launch = summary.launches().size() - 1; launch >= 0; launch--) {
      firstUse[contents.stored(launch)] = launch;
    }
  }

  public static StoredTrace open(Path folder) {
    if (!isTrace(folder)) {
      throw new BadInputException(
          folder
              + " is not a trace: expected a folder with "
              + Contents.FILE
              + " and Parquet tables");
    }
    return new StoredTrace(folder, Contents.read(folder));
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
    return new StoredTrace(folder, Contents.read(folder)).summary;
  }

  static boolean isPart(Path file) {
    return file.endsWith(Contents.FILE)
        || file.endsWith(Contents.PAGES)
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
    return summary.manifest();
  }

  @Override
  public Code code(int launch) {
    return tables().codes.get(summary.launches().get(launch).code());
  }

  @Override
  public Iterator<Chunk> chunks(int launch) {
    return chunkNumbers(launch).mapToObj(this::chunk).iterator();
  }

  @Override
  public int firstEqual(int launch) {
    return firstUse[contents.stored(launch)];
  }

  /** Chunks are numbered through the whole trace. Equal launches have the same ones. */
  public IntStream chunkNumbers(int launch) {
    int[] first = tables().firstChunk;
    return IntStream.range(first[contents.stored(launch)], first[contents.stored(launch) + 1]);
  }

  /** The number of the chunk that holds a block; empty if the trace leaves the block out. */
  public OptionalInt chunkNumberOf(int launch, long block) {
    List<ChunkColumns> chunks = tables().chunks;
    return chunkNumbers(launch)
        .filter(
            chunk ->
                block >= chunks.get(chunk).entry().firstBlock()
                    && block - chunks.get(chunk).entry().firstBlock()
                        < chunks.get(chunk).entry().blocks())
        .findFirst();
  }

  @Override
  public Optional<Chunk> chunkOf(int launch, long block) {
    return chunkNumberOf(launch, block).stream().mapToObj(this::chunk).findFirst();
  }

  /** Reads one chunk alone. */
  public Chunk chunk(int chunk) {
    ChunkColumns columns = tables().chunks.get(chunk);
    int launch = firstUse[columns.entry().launch()];
    Code code = code(launch);
    return Flaw.locate(
        folder,
        "chunk " + chunk,
        () ->
            new ChunkDecoder(
                    code,
                    manifest().launches().get(launch),
                    columns,
                    new ScriptDecoder(code, columns, this::pages).decode())
                .decode());
  }

  /** Reads only the index, unless the trace is of a version whose index has no classes. */
  @Override
  public void forEachRun(int launch, Consumer<BlockWork> action) {
    for (int chunk : chunkNumbers(launch).toArray()) {
      ChunkColumns columns = tables().chunks.get(chunk);
      if (columns.has(ChunkTable.BLOCKS, "class_id")) {
        Flaw.locate(folder, "chunk " + chunk, () -> ChunkIndex.runs(columns)).forEach(action);
      } else {
        chunk(chunk).runs().forEach(run -> action.accept(run.work()));
      }
    }
  }

  private synchronized PageFile pages() {
    if (pages == null) {
      pages = PageFile.open(folder.resolve(Contents.PAGES));
    }
    return pages;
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
    int[] firstChunk = new int[firstUse.length + 1];
    for (int launch = 1; launch < firstChunk.length; launch++) {
      firstChunk[launch] =
          firstChunk[launch - 1] + contents.launchTotals().get(launch - 1).chunks();
    }
    Map<ChunkTable, TableReader> readers = new EnumMap<>(ChunkTable.class);
    int[][] groups = new int[chunks.size()][ChunkTable.values().length];
    for (ChunkTable table : ChunkTable.values()) {
      if (table.isInEveryVersion() || contents.tables().containsKey(table.label())) {
        readers.put(table, reader(table.label()));
      }
      TableReader reader = readers.get(table);
      for (int chunk = 0, next = 0; chunk < chunks.size(); chunk++) {
        int rows = chunks.get(chunk).rows()[table.ordinal()];
        Flaw.unless(
            rows == 0 || (reader != null && reader.rows(next) == rows), "a wrong count of rows");
        groups[chunk][table.ordinal()] = rows == 0 ? -1 : next++;
      }
    }
    List<ChunkColumns> columns =
        IntStream.range(0, groups.length)
            .mapToObj(chunk -> new ChunkColumns(readers, chunks.get(chunk), groups[chunk]))
            .toList();
    List<Code> codes =
        CodeTables.read(
            reader(CodeTables.INSTRUCTIONS), reader(CodeTables.SITES), contents.codeStretches());
    return new Tables(codes, columns, firstChunk);
  }

  private TableReader reader(String table) {
    return new TableReader(
        Contents.tableFile(folder, table), contents.tables().getOrDefault(table, ""));
  }
}
