package dev.warpsweep.capture.instrument;

import com.carrotsearch.hppc.IntArrayList;
import dev.warpsweep.Parallel;
import dev.warpsweep.capture.instrument.lower.NotLowerable;
import dev.warpsweep.capture.program.BlockRange;
import dev.warpsweep.capture.program.BlockSurvey;
import dev.warpsweep.workload.KernelCall;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Gets a launch's log off the GPU. One pass counts each warp's words; further passes each log as
 * many blocks as fit, which the host then decodes on all its cores.
 */
final class LogReader implements AutoCloseable, BlockSurvey {
  /** The most warps that one pass counts. */
  private static final int TABLE_WARPS = 1 << 22;

  /** One thread decodes about this much at a time: 32 MiB. */
  private static final int PART_WORDS = 8 << 20;

  private static final int MAX_BLOCK_WORDS = Integer.MAX_VALUE - 8;
  private static final Semaphore DECODERS =
      new Semaphore(Runtime.getRuntime().availableProcessors());

  private final Gpu gpu;
  private List<BlockRange> ranges = List.of();
  private final Supplier<Part> parts;
  private final Consumer<Control> pass;
  private final long logWords;
  private final int warpsPerBlock;
  private final Scratch tables;
  private final Scratch logs;
  private final long usedTable;
  private final long startTable;
  private long log;
  private long allocatedWords;

  /** Takes the logs of some consecutive blocks, on one thread. */
  interface Part {
    void beginBlock(long block);

    /** The log of the block's next warp is the words from {@code start} up to {@code end}. */
    void addWarp(int[] words, int start, int end);

    void finish();
  }

  /** The blocks that one pass has logged: where each warp's log starts, and how long it is. */
  private record Window(BlockRange blocks, int[] starts, int[] used) {
    boolean holds(int warp) {
      return starts[warp + 1] > starts[warp];
    }

    boolean isWhole() {
      return IntStream.range(0, used.length)
          .allMatch(warp -> !holds(warp) || used[warp] <= starts[warp + 1] - starts[warp]);
    }
  }

  /**
   * Prepares to read.
   *
   * @param parts is asked in the order of the blocks, and its parts are then filled side by side
   * @param pass runs the launch from its start, with a control block that says what to log
   */
  LogReader(Gpu gpu, KernelCall call, Supplier<Part> parts, long logBytes, Consumer<Control> pass) {
    this.gpu = gpu;
    this.parts = parts;
    this.pass = pass;
    logWords = logBytes / Integer.BYTES;
    warpsPerBlock = call.warpsPerBlock();
    tables = new Scratch(gpu);
    logs = new Scratch(gpu);
    long warps = Math.min(TABLE_WARPS, call.grid().count()) * warpsPerBlock;
    long tableBytes = Integer.BYTES * (Math.min(TABLE_WARPS, warps) + 1);
    usedTable = tables.allocate(2 * tableBytes);
    startTable = usedTable + tableBytes;
  }

  /** Reads some blocks, which must come after any that it has read. */
  void read(List<BlockRange> wanted) {
    ranges = wanted;
    long next = 0;
    for (BlockRange range : ranges) {
      next = Math.max(next, range.first());
      while (next < range.end()) {
        long end =
            Math.min(next + TABLE_WARPS / warpsPerBlock, ranges.get(ranges.size() - 1).end());
        read(new BlockRange(next, end));
        next = end;
      }
    }
  }

  /** The words that each would log. */
  @Override
  public Optional<long[]> workOf(long[] blocks) {
    long[] words = new long[blocks.length];
    for (int at = 0; at < blocks.length; ) {
      long first = blocks[at];
      BlockRange counted =
          new BlockRange(
              first, Math.min(first + TABLE_WARPS / warpsPerBlock, blocks[blocks.length - 1] + 1));
      int[] used = run(counted, new int[(int) counted.blocks() * warpsPerBlock + 1]).used;
      for (; at < blocks.length && blocks[at] < counted.end(); at++) {
        int warp = (int) (blocks[at] - first) * warpsPerBlock;
        words[at] = Arrays.stream(used, warp, warp + warpsPerBlock).asLongStream().sum();
      }
    }
    return Optional.of(words);
  }

  @Override
  public void close() {
    logs.close();
    tables.close();
  }

  /** Reads the wanted ones among these blocks. The others get no room in the log. */
  private void read(BlockRange blocks) {
    int[] room = roomFor(blocks);
    int done = 0;
    while (done < room.length) {
      if (room[done] == 0) {
        done += warpsPerBlock;
        continue;
      }
      int[] starts = startsThatFit(room, done);
      long first = blocks.first() + done / warpsPerBlock;
      Window window =
          run(new BlockRange(first, first + (starts.length - 1) / warpsPerBlock), starts);
      if (window.isWhole()) {
        decode(window);
        done += window.used.length;
      } else {
        for (int warp = 0; warp < window.used.length; warp++) {
          long larger =
              window.holds(warp) ? 2L * Math.max(room[done + warp], window.used[warp]) : 0;
          room[done + warp] = (int) Math.min(larger, 2L * Control.MAX_WARP_WORDS);
        }
      }
    }
  }

  /** With some to spare: lanes that have parted do not always meet again at the same place. */
  private int[] roomFor(BlockRange blocks) {
    int[] room = new int[(int) blocks.blocks() * warpsPerBlock];
    int[] used = run(blocks, new int[room.length + 1]).used;
    for (BlockRange range : ranges) {
      long first = Math.max(range.first(), blocks.first()) - blocks.first();
      long end = Math.min(range.end(), blocks.end()) - blocks.first();
      for (long warp = first * warpsPerBlock; warp < end * warpsPerBlock; warp++) {
        room[(int) warp] = used[(int) warp] + used[(int) warp] / 16 + 4;
      }
    }
    return room;
  }

  /** Lays out as many whole blocks from warp {@code from} on as fit the log, and at least one. */
  private int[] startsThatFit(int[] room, int from) {
    IntArrayList starts = new IntArrayList();
    starts.add(0);
    for (int first = from; first < room.length; first += warpsPerBlock) {
      long end =
          starts.get(first - from)
              + Arrays.stream(room, first, first + warpsPerBlock).asLongStream().sum();
      if (end > logWords && first > from) {
        break;
      } else if (end > MAX_BLOCK_WORDS) {
        throw new NotLowerable("a block's log passes the limit of 8 GiB");
      }
      for (int warp = first; warp < first + warpsPerBlock; warp++) {
        starts.add(starts.get(warp - from) + room[warp]);
      }
    }
    return starts.toArray();
  }

  private Window run(BlockRange blocks, int[] starts) {
    int warps = starts.length - 1;
    if (starts[warps] > allocatedWords) {
      logs.close();
      allocatedWords = starts[warps];
      log = logs.allocate(Integer.BYTES * allocatedWords);
    }
    gpu.zero(usedTable, (long) Integer.BYTES * warps);
    gpu.uploadWords(startTable, starts);
    pass.accept(
        new Control(warpsPerBlock)
            .logging(blocks)
            .wordLimit(Control.MAX_WARP_WORDS)
            .address(Control.USED_WORDS, usedTable)
            .address(Control.STARTS, startTable)
            .address(Control.LOG, log));
    return new Window(blocks, starts, gpu.downloadWords(usedTable, warps));
  }

  private void decode(Window window) {
    record Piece(int firstWarp, int endWarp, Part part) {}
    List<Piece> pieces = new ArrayList<>();
    int first = 0;
    for (int end = warpsPerBlock; end <= window.used.length; end += warpsPerBlock) {
      if (end == window.used.length
          || window.starts[end + warpsPerBlock] - window.starts[first] > PART_WORDS) {
        pieces.add(new Piece(first, end, parts.get()));
        first = end;
      }
    }
    Parallel.map(
        pieces,
        piece -> {
          DECODERS.acquireUninterruptibly();
          try {
            decode(window, piece.firstWarp, piece.endWarp, piece.part);
          } finally {
            DECODERS.release();
          }
          return piece;
        });
  }

  private void decode(Window window, int firstWarp, int endWarp, Part part) {
    int base = window.starts[firstWarp];
    int[] words =
        gpu.downloadWords(log + (long) Integer.BYTES * base, window.starts[endWarp] - base);

    for (int first = firstWarp; first < endWarp; first += warpsPerBlock) {
      if (!window.holds(first)) {
        continue;
      }
      part.beginBlock(window.blocks.first() + first / warpsPerBlock);
      for (int warp = 0; warp < warpsPerBlock; warp++) {
        int start = window.starts[first + warp] - base;
        part.addWarp(words, start, start + window.used[first + warp]);
      }
    }
    part.finish();
  }
}
