package dev.warpsweep.trace.store;

import dev.warpsweep.io.parquet.Column;
import dev.warpsweep.io.parquet.TableReader;
import dev.warpsweep.trace.BlockWork;
import dev.warpsweep.trace.Launch;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The table of chunks: each one's launch, its first block, and its rows in each other table. */
final class ChunkIndex {
  static final String TABLE = "chunks";

  /** {@code rows} is indexed by {@link ChunkTable}. */
  record Entry(int launch, long firstBlock, long blocks, long firstPageByte, int[] rows) {}

  private ChunkIndex() {}

  static List<Column> columns(List<Entry> chunks) {
    List<Column> columns = new ArrayList<>();
    columns.add(Column.of("chunk", IntStream.range(0, chunks.size()).toArray()));
    columns.add(Column.of("launch", chunks.stream().mapToInt(Entry::launch).toArray()));
    columns.add(Column.of("first_block", chunks.stream().mapToLong(Entry::firstBlock).toArray()));
    columns.add(Column.of("block_count", chunks.stream().mapToLong(Entry::blocks).toArray()));
    columns.add(
        Column.of("first_page_byte", chunks.stream().mapToLong(Entry::firstPageByte).toArray()));
    for (ChunkTable table : ChunkTable.values()) {
      int[] rows = chunks.stream().mapToInt(chunk -> chunk.rows[table.ordinal()]).toArray();
      columns.add(Column.of(table.label(), rows));
    }
    return columns;
  }

  static List<Entry> read(TableReader table) {
    int[] launch = table.column("launch").ints();
    long[] firstBlock = table.column("first_block").longs();
    // Before version 3 a row of blocks was one block, and there were no pages.
    boolean old = !ChunkColumns.has(table, "block_count");
    List<int[]> counts =
        Stream.of(ChunkTable.values())
            .map(
                other ->
                    old && !other.isInEveryVersion()
                        ? new int[launch.length]
                        : table.column(other.label()).ints())
            .toList();
    long[] blocks =
        old
            ? IntStream.of(counts.get(ChunkTable.BLOCKS.ordinal())).asLongStream().toArray()
            : table.column("block_count").longs();
    long[] pageBytes = old ? new long[launch.length] : table.column("first_page_byte").longs();
    return IntStream.range(0, launch.length)
        .mapToObj(
            row ->
                new Entry(
                    launch[row],
                    firstBlock[row],
                    blocks[row],
                    pageBytes[row],
                    counts.stream().mapToInt(c -> c[row]).toArray()))
        .toList();
  }

  /** A chunk's rows of the table of blocks. */
  static List<BlockWork> runs(ChunkColumns chunk) {
    long[] counts = chunk.longs(ChunkTable.BLOCKS, "count");
    long[] classes = chunk.longs(ChunkTable.BLOCKS, "class_id");
    long[] instructions = chunk.longs(ChunkTable.BLOCKS, "warp_instructions");
    long[] requests = chunk.longs(ChunkTable.BLOCKS, "requests");
    List<BlockWork> runs = new ArrayList<>();
    long block = chunk.entry().firstBlock;
    for (int run = 0; run < counts.length; run++) {
      Flaw.unless(counts[run] > 0 && (instructions[run] | requests[run]) >= 0, "a negative count");
      runs.add(new BlockWork(block, counts[run], classes[run], instructions[run], requests[run]));
      block = Math.addExact(block, counts[run]);
    }
    Flaw.unless(
        block - chunk.entry().firstBlock == chunk.entry().blocks, "a wrong number of blocks");
    return runs;
  }

  /** Each launch must have all its blocks, or all those of its sample, once and in order. */
  static void checkCoverage(List<Entry> chunks, Contents contents) {
    int next = 0;
    for (int index = 0; index < contents.launchTotals().size(); index++) {
      Launch launch = contents.trace().launches().get(index);
      List<Launch.Run> runs = launch.sample();
      if (runs.isEmpty() && launch.untraced().isEmpty()) {
        runs = List.of(new Launch.Run(0, 0, launch.grid().count(), launch.grid().count()));
      }
      String gap = "missing or repeated blocks in launch " + index;
      int end = next + contents.launchTotals().get(index).chunks();
      long from = 0;
      long held = 0; // Blocks from `from` on that the chunks so far hold and no run has claimed.
      for (Launch.Run run : runs) {
        long block = run.firstBlock();
        long last = block + run.warmUpBlocks() + run.countedBlocks();
        Flaw.unless(block >= from && last <= launch.grid().count(), gap);
        while (block < last) {
          if (held == 0) {
            Flaw.unless(next < end && chunks.get(next).launch == index, gap);
            from = chunks.get(next).firstBlock;
            held = chunks.get(next++).blocks();
          }
          Flaw.unless(from == block && held > 0, gap);
          long taken = Math.min(held, last - block);
          block += taken;
          from += taken;
          held -= taken;
        }
      }
      Flaw.unless(held == 0 && next == end, gap);
    }
    Flaw.unless(next == chunks.size(), "chunks that belong to no launch");
  }
}
