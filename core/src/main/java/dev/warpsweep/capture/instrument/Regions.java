package dev.warpsweep.capture.instrument;

import dev.warpsweep.capture.program.KernelFault;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Generic;
import dev.warpsweep.trace.Space;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** The real generic addresses that a launch may touch, and what each is in the trace. */
final class Regions {
  /** The size of the window through which a thread sees its local memory. */
  private static final long LOCAL_WINDOW_BYTES = 1 << 24;

  private final NavigableMap<Long, Region> regions = new TreeMap<>();

  private record Region(long start, long end, long inTrace) {}

  /** {@code inTrace} is a generic address of the trace. */
  void add(long start, long bytes, long inTrace) {
    if (bytes > 0) {
      regions.put(start, new Region(start, start + bytes, inTrace));
    }
  }

  /** Lets through all of local memory that is not yet a region: the frames of called functions. */
  void addCalledFrames(long window) {
    long start = window;
    long end = window + LOCAL_WINDOW_BYTES;
    for (Region region : List.copyOf(regions.subMap(window, end).values())) {
      add(start, region.start - start, Generic.LOCAL_WINDOW + start - window);
      start = region.end;
    }
    add(start, end - start, Generic.LOCAL_WINDOW + start - window);
  }

  /** Names a stray address by the nearest region, as the trace has that. */
  String place(long address, List<Buffer> buffers) {
    ToLongFunction<Region> distance =
        region -> Math.max(region.start - address, address - region.end + 1);
    return regions.values().stream()
        .filter(region -> address >= 0 && distance.applyAsLong(region) < 1L << 33)
        .min(Comparator.comparingLong(distance))
        .map(
            near ->
                KernelFault.place(
                    buffers,
                    Generic.spaceOf(near.inTrace),
                    Generic.inSpace(near.inTrace) + address - near.start))
        .orElseGet(() -> KernelFault.place(List.of(), Space.GLOBAL, address));
  }

  /** A power of two, for the binary search. */
  int entries() {
    return Math.max(2, Integer.highestOneBit(regions.size()) * 2);
  }

  /**
   * Start, end and what to add, for each entry. The first is empty, and so are those at the end.
   */
  byte[] table() {
    ByteBuffer table =
        ByteBuffer.allocate(3 * Long.BYTES * entries()).order(ByteOrder.LITTLE_ENDIAN);
    table.putLong(0).putLong(0).putLong(0);
    regions
        .values()
        .forEach(r -> table.putLong(r.start).putLong(r.end).putLong(r.inTrace - r.start));
    while (table.hasRemaining()) {
      table.putLong(-1).putLong(0).putLong(0);
    }
    return table.array();
  }
}
