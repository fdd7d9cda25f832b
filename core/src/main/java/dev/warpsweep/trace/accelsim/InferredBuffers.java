package dev.warpsweep.trace.accelsim;

import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Copy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The format has no allocations, so buffers are the ranges that were copied, or else touched. */
final class InferredBuffers {
  private static final int PAGE_SHIFT = 21;

  /** Touched ranges that lie closer than this are taken for one buffer. */
  private static final long GAP_BYTES = 1 << 16;

  private static final int ADDRESS_BITS = 57;

  private record Range(long start, long end) {}

  private record HostCopy(int beforeLaunch, long address, long bytes) {}

  private final List<HostCopy> copies = new ArrayList<>();

  /** For each page, the lowest address touched and the one past the highest. */
  private final Map<Long, long[]> touched = new HashMap<>();

  private long page = -1;
  private long[] extent = new long[2];

  /** Whether a GPU could have it, which also keeps the sums here from overflowing. */
  static boolean isAddress(long address) {
    return address >>> ADDRESS_BITS == 0;
  }

  void copy(int beforeLaunch, long address, long bytes) {
    copies.add(new HostCopy(beforeLaunch, address, bytes));
  }

  void touch(long address, int bytes) {
    if (address >>> PAGE_SHIFT != page) {
      page = address >>> PAGE_SHIFT;
      extent = touched.computeIfAbsent(page, unused -> new long[] {address, address});
    }
    extent[0] = Math.min(extent[0], address);
    extent[1] = Math.max(extent[1], address + bytes);
  }

  /** In rising order, and covering every address. */
  List<Buffer> buffers() {
    List<Range> copied =
        merged(copies.stream().map(copy -> new Range(copy.address, copy.address + copy.bytes)), 0);
    List<Range> all = new ArrayList<>(copied);
    for (Range range :
        merged(touched.values().stream().map(e -> new Range(e[0], e[1])), GAP_BYTES)) {
      long start = range.start;
      for (Range taken : copied) {
        if (taken.end > start && taken.start < range.end) {
          all.add(new Range(start, taken.start));
          start = taken.end;
        }
      }
      all.add(new Range(start, range.end));
    }
    return all.stream()
        .filter(range -> range.end > range.start)
        .sorted(Comparator.comparingLong(Range::start))
        .map(
            range ->
                new Buffer(
                    "0x" + Long.toHexString(range.start),
                    range.start,
                    range.end - range.start,
                    Buffer.Memory.DEVICE,
                    null))
        .toList();
  }

  List<Copy> copies(List<Buffer> buffers) {
    TreeMap<Long, Integer> byBase = new TreeMap<>();
    buffers.forEach(buffer -> byBase.put(buffer.base(), byBase.size()));
    return copies.stream()
        .map(
            copy ->
                new Copy(
                    copy.beforeLaunch,
                    Objects.requireNonNull(byBase.floorEntry(copy.address)).getValue(),
                    copy.bytes,
                    true,
                    false))
        .toList();
  }

  private static List<Range> merged(Stream<Range> ranges, long gapBytes) {
    List<Range> merged = new ArrayList<>();
    for (Range range : ranges.sorted(Comparator.comparingLong(Range::start)).toList()) {
      int last = merged.size() - 1;
      if (last >= 0 && range.start < merged.get(last).end + gapBytes) {
        merged.set(
            last, new Range(merged.get(last).start, Math.max(merged.get(last).end, range.end)));
      } else {
        merged.add(range);
      }
    }
    return merged;
  }
}
