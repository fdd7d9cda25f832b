package dev.warpsweep.results;

import dev.warpsweep.trace.BlockRun;
import dev.warpsweep.trace.BufferIndex;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.RepeatedRequests;
import dev.warpsweep.trace.RepeatedRequests.Repeat;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Space;
import dev.warpsweep.trace.Trace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Finds how many distinct bytes of each buffer a trace writes, which no architecture changes. */
final class WrittenBytes {
  private static final int PAGE_SHIFT = 20;
  private static final int PAGE_UNITS = 1 << PAGE_SHIFT;

  private final Trace trace;
  private final BufferIndex buffers;
  private final List<Map<Long, BitSet>> pages = new ArrayList<>();
  private final boolean[] touched;

  /** A bit stands for this many bytes, as a power of two: the narrowest store. */
  private final int unitShift;

  private int buffer = BufferIndex.NONE;
  private long pageNumber = -1;
  private BitSet page = new BitSet();

  WrittenBytes(Trace trace) {
    this.trace = trace;
    buffers = new BufferIndex(trace.manifest().buffers());
    trace.manifest().buffers().forEach(unused -> pages.add(new HashMap<>()));
    touched = new boolean[buffers.count()];
    int widths = 16;
    for (int launch = 0; launch < trace.manifest().launches().size(); launch++) {
      for (Site site : trace.code(launch).sites()) {
        widths |= writesGlobal(site) ? site.widthBytes() : 0;
      }
    }
    unitShift = Integer.numberOfTrailingZeros(widths);
  }

  /**
   * Takes the next launch, shows each of its chunks to {@code also}, and returns {@link
   * BufferUse#writtenBytes} for each buffer.
   */
  long[] after(int launch, Consumer<Chunk> also) {
    Arrays.fill(touched, false);
    pageNumber = -1;
    long blocks = 0;
    for (Iterator<Chunk> chunks = trace.chunks(launch); chunks.hasNext(); ) {
      Chunk chunk = chunks.next();
      blocks += chunk.blocks();
      also.accept(chunk);
      mark(chunk);
    }
    double scale = trace.manifest().launches().get(launch).grid().count() / (double) blocks;
    long[] written = new long[buffers.count()];
    for (int index = 0; index < written.length; index++) {
      if (touched[index]) {
        long units = pages.get(index).values().stream().mapToLong(BitSet::cardinality).sum();
        written[index] =
            Math.min(buffers.get(index).bytes(), Math.round(scale * (units << unitShift)));
      }
    }
    return written;
  }

  private void mark(Chunk chunk) {
    int[] widths = chunk.code().sites().stream().mapToInt(Site::widthBytes).toArray();
    RepeatedRequests stores = new RepeatedRequests(chunk, WrittenBytes::writesGlobal);
    // Stores that repeat alike are joined first: together they mostly leave no gaps.
    Map<List<Repeat>, ByteRanges> repeated = new HashMap<>();
    RangeSink once = this::mark;
    RepeatedRequests.Visitor visitor =
        (site, pattern, base, repeats) -> {
          RangeSink sink =
              repeats.isEmpty()
                  ? once
                  : repeated.computeIfAbsent(repeats, unused -> new ByteRanges());
          int width = widths[site];
          for (int first = 0, end = 1; first < pattern.activeLanes(); first = end++) {
            while (end < pattern.activeLanes()
                && pattern.offsetOfRank(end) == pattern.offsetOfRank(end - 1) + width) {
              end++;
            }
            sink.add(base + pattern.offsetOfRank(first), (long) width * (end - first));
          }
          if (sink instanceof ByteRanges ranges && ranges.isFull()) {
            ranges.repeat(repeats, once);
            repeated.remove(repeats);
          }
        };
    for (BlockRun run : chunk.runs()) {
      stores.visit(run, visitor);
    }
    repeated.forEach((repeats, ranges) -> ranges.repeat(repeats, once));
  }

  /** What runs past the end of its buffer is left out. */
  private void mark(long address, long bytes) {
    if (!buffers.holds(buffer, address)) {
      buffer = buffers.at(address);
      pageNumber = -1;
      if (buffer == BufferIndex.NONE) {
        return;
      }
    }
    long unit = (address - buffers.get(buffer).base()) >> unitShift;
    long room = buffers.get(buffer).base() + buffers.get(buffer).bytes() - address;
    for (long left = (Math.min(bytes, room) + (1 << unitShift) - 1) >> unitShift; left > 0; ) {
      if (unit >> PAGE_SHIFT != pageNumber) {
        pageNumber = unit >> PAGE_SHIFT;
        page = pages.get(buffer).computeIfAbsent(pageNumber, unused -> new BitSet());
        touched[buffer] = true;
      }
      int from = (int) (unit & (PAGE_UNITS - 1));
      int count = (int) Math.min(left, PAGE_UNITS - from);
      page.set(from, from + count);
      unit += count;
      left -= count;
    }
  }

  private static boolean writesGlobal(Site site) {
    return site.space() == Space.GLOBAL && site.access().writes();
  }
}
