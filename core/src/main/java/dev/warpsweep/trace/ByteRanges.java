package dev.warpsweep.trace;

import com.carrotsearch.hppc.LongArrayList;
import dev.warpsweep.trace.RepeatedRequests.Repeat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Ranges of addresses that are all repeated by the same strides. */
public final class ByteRanges implements RangeSink {
  private static final int MOST_RANGES = 1 << 14;

  private final LongArrayList starts = new LongArrayList();
  private final LongArrayList ends = new LongArrayList();

  @Override
  public void add(long address, long bytes) {
    starts.add(address);
    ends.add(address + bytes);
  }

  public boolean isFull() {
    return starts.size() >= MOST_RANGES;
  }

  /**
   * Gives ranges that cover just what all the repeats do. A repeat that leaves no gaps only makes
   * the ranges longer, whatever its count.
   */
  public void repeat(List<Repeat> repeats, RangeSink sink) {
    List<Repeat> withGaps = new ArrayList<>();
    for (Repeat repeat :
        repeats.stream().sorted(Comparator.comparingLong(r -> Math.abs(r.stride()))).toList()) {
      if (join() < Math.abs(repeat.stride())) {
        withGaps.add(repeat);
        continue;
      }
      LongArrayList edges = repeat.stride() < 0 ? starts : ends;
      for (int range = 0; range < edges.size(); range++) {
        edges.set(range, edges.get(range) + (repeat.count() - 1) * repeat.stride());
      }
    }
    join();
    give(withGaps, withGaps.size(), 0, sink);
  }

  private void give(List<Repeat> repeats, int left, long shift, RangeSink sink) {
    for (int range = 0; left == 0 && range < starts.size(); range++) {
      sink.add(starts.get(range) + shift, ends.get(range) - starts.get(range));
    }
    for (long trip = 0; left > 0 && trip < repeats.get(left - 1).count(); trip++) {
      give(repeats, left - 1, shift + trip * repeats.get(left - 1).stride(), sink);
    }
  }

  /** Joins the ranges that touch, and returns the length of the shortest. */
  private long join() {
    // A union does not depend on which end belongs to which start.
    Arrays.sort(starts.buffer, 0, starts.size());
    Arrays.sort(ends.buffer, 0, ends.size());
    long shortest = Long.MAX_VALUE;
    int kept = 0;
    for (int first = 0, last = 0; last < starts.size(); last++) {
      if (last + 1 == starts.size() || starts.get(last + 1) > ends.get(last)) {
        shortest = Math.min(shortest, ends.get(last) - starts.get(first));
        starts.set(kept, starts.get(first));
        ends.set(kept++, ends.get(last));
        first = last + 1;
      }
    }
    starts.resize(kept);
    ends.resize(kept);
    return shortest;
  }
}
