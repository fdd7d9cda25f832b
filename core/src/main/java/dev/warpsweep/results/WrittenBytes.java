package dev.warpsweep.results;

import com.carrotsearch.hppc.IntArrayList;
import dev.warpsweep.trace.BufferIndex;
import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.Code;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Script;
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
      mark(trace.code(launch), chunk);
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

  private void mark(Code code, Chunk chunk) {
    int[] widths =
        code.sites().stream().mapToInt(s -> writesGlobal(s) ? s.widthBytes() : 0).toArray();
    int[][] stores = new int[chunk.scripts().size()][];
    int[] strides = new int[chunk.patterns().size()];
    for (int warp = 0; warp < chunk.warpScripts().length; warp++) {
      Script script = chunk.script(warp);
      int id = chunk.warpScripts()[warp];
      if (stores[id] == null) {
        stores[id] = stores(script, widths);
      }
      for (int request : stores[id]) {
        int slot = script.route().slots()[request];
        int width = widths[script.route().sites()[slot]];
        long base = chunk.origins()[chunk.firstOrigin()[warp] + slot] + script.offsets()[request];
        int patternId = script.patterns()[request];
        LanePattern pattern = chunk.patterns().get(patternId);
        if (strides[patternId] == 0) {
          strides[patternId] = stride(pattern);
        }
        if (strides[patternId] == width) {
          mark(base, width * pattern.activeLanes());
        } else {
          for (int rank = 0; rank < pattern.activeLanes(); rank++) {
            mark(base + pattern.offsetOfRank(rank), width);
          }
        }
      }
    }
  }

  private void mark(long address, int bytes) {
    if (!buffers.holds(buffer, address)) {
      buffer = buffers.at(address);
      pageNumber = -1;
      if (buffer == BufferIndex.NONE) {
        return;
      }
    }
    long unit = (address - buffers.get(buffer).base()) >> unitShift;
    for (int left = bytes >> unitShift; left > 0; ) {
      if (unit >> PAGE_SHIFT != pageNumber) {
        pageNumber = unit >> PAGE_SHIFT;
        page = pages.get(buffer).computeIfAbsent(pageNumber, unused -> new BitSet());
        touched[buffer] = true;
      }
      int from = (int) (unit & (PAGE_UNITS - 1));
      int count = Math.min(left, PAGE_UNITS - from);
      page.set(from, from + count);
      unit += count;
      left -= count;
    }
  }

  private static int[] stores(Script script, int[] widths) {
    IntArrayList stores = new IntArrayList();
    int[] slots = script.route().slots();
    int[] sites = script.route().sites();
    for (int request = 0; request < slots.length; request++) {
      if (widths[sites[slots[request]]] > 0 && script.patterns()[request] != Chunk.EMPTY_PATTERN) {
        stores.add(request);
      }
    }
    return stores.toArray();
  }

  /** The one small step that leads from each lane to the next, or -1 if there is none. */
  private static int stride(LanePattern pattern) {
    int stride = pattern.activeLanes() < 2 ? -1 : (int) pattern.offsetOfRank(1);
    for (int rank = 1; rank < pattern.activeLanes(); rank++) {
      if (stride <= 0 || pattern.offsetOfRank(rank) != (long) rank * stride) {
        return -1;
      }
    }
    return stride;
  }

  private static boolean writesGlobal(Site site) {
    return site.space() == Space.GLOBAL && site.access().writes();
  }
}
