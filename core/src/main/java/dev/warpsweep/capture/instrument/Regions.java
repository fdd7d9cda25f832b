package dev.warpsweep.capture.instrument;

import dev.warpsweep.capture.program.KernelFault;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.Layout;
import dev.warpsweep.isa.ptx.PtxVariable;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Generic;
import dev.warpsweep.trace.Space;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** The real generic addresses that a launch may touch, and what each is in the trace. */
final class Regions {
  /** Where the stack outside the entry's frame is sent, until {@link Frames} has placed it. */
  static final long CALLED_FRAMES = 8L << 32;

  /** The size of the window through which a thread sees its local memory. */
  private static final long LOCAL_WINDOW_BYTES = 1 << 24;

  private final NavigableMap<Long, Region> regions = new TreeMap<>();
  private long localWindow;

  private record Region(long start, long end, long inTrace) {}

  /** {@code inTrace} is a generic address of the trace. */
  void add(long start, long bytes, long inTrace) {
    if (bytes > 0) {
      regions.put(start, new Region(start, start + bytes, inTrace));
    }
  }

  /** Adds the shared, constant and local ones among these variables. */
  void addVariables(Kernel kernel, Map<PtxVariable, Long> addresses, int dynamicSharedBytes) {
    Layout layout = kernel.layout();
    addresses.forEach(
        (variable, start) -> {
          long bytes = variable.isDynamicShared() ? dynamicSharedBytes : variable.bytes();
          switch (variable.space()) {
            case SHARED -> add(start, bytes, Generic.SHARED_WINDOW + layout.offsetOf(variable));
            case CONST -> add(start, bytes, Generic.CONSTANT_WINDOW + layout.offsetOf(variable));
            case LOCAL -> add(start, bytes, Generic.LOCAL_WINDOW + layout.offsetOf(variable));
            default -> {}
          }
        });
    // A block may read the padding between its shared variables, or from one into the next.
    for (Region region : List.copyOf(regions.values())) {
      Map.Entry<Long, Region> next = regions.higherEntry(region.start);
      if (next != null && isShared(region) && isShared(next.getValue())) {
        add(region.start, next.getKey() - region.start, region.inTrace);
      }
    }
  }

  /** Lets through all of local memory that is not yet a region. */
  void addCalledFrames(long window) {
    localWindow = window;
    long start = window;
    long end = window + LOCAL_WINDOW_BYTES;
    for (Region region : List.copyOf(regions.subMap(window, end).values())) {
      add(start, region.start - start, CALLED_FRAMES + start - window);
      start = region.end;
    }
    add(start, end - start, CALLED_FRAMES + start - window);
  }

  /** What the log would have for a real address on the stack of a called function. */
  long inCalledFrames(long address) {
    return CALLED_FRAMES + address - localWindow;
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

  private static boolean isShared(Region region) {
    return Generic.spaceOf(region.inTrace) == Space.SHARED;
  }
}
