package dev.warpsweep.capture.cpu;

import dev.warpsweep.capture.instrument.lower.WarpLog;
import dev.warpsweep.trace.LanePattern;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Requests in a row at fixed distances from a few registers, as an unrolled loop makes them. While
 * the lanes and the registers' shapes stay the same, it checks only the ends of each register's
 * range and logs all at once. Otherwise each request runs alone, which also locates any fault.
 */
final class Burst extends DirectOp {
  private static final int MIN_REQUESTS_PER_RANGE = 2;

  /** The requests that differ only by a multiple of their width. */
  private static final class Range {
    final Request lowest;
    final long reach;
    Shape shape = Shape.UNIFORM;

    Range(List<Request> requests) {
      lowest = requests.stream().min(Comparator.comparingLong(Request::offset)).orElseThrow();
      reach = requests.stream().mapToLong(Request::offset).max().orElseThrow() - lowest.offset();
    }
  }

  private final Request[] requests;
  private final Range[] ranges;
  private final int[] rangeOf;
  private final long[] distances;
  private final long[] starts;
  private int mask;
  private WarpLog.@Nullable Batch batch;

  private Burst(List<Request> row) {
    requests = row.toArray(Request[]::new);
    var families =
        row.stream()
            .collect(
                Collectors.groupingBy(Request::family, LinkedHashMap::new, Collectors.toList()));
    List<Request.Family> keys = List.copyOf(families.keySet());
    ranges = families.values().stream().map(Range::new).toArray(Range[]::new);
    rangeOf = row.stream().mapToInt(request -> keys.indexOf(request.family())).toArray();
    distances = new long[requests.length];
    Arrays.setAll(distances, at -> requests[at].offset() - ranges[rangeOf[at]].lowest.offset());
    starts = new long[ranges.length];
  }

  /** The same ops, with each row of requests that gains by it made one. */
  static DirectOp[] fuse(List<DirectOp> ops) {
    List<DirectOp> fused = new ArrayList<>();
    List<Request> row = new ArrayList<>();
    for (DirectOp op : ops) {
      if (op instanceof Request request && request.isPlain()) {
        row.add(request);
      } else {
        end(row, fused);
        fused.add(op);
      }
    }
    end(row, fused);
    return fused.toArray(DirectOp[]::new);
  }

  private static void end(List<Request> row, List<DirectOp> fused) {
    long families = row.stream().map(Request::family).distinct().count();
    if (families > 0 && row.size() >= MIN_REQUESTS_PER_RANGE * families) {
      fused.add(new Burst(row));
    } else {
      fused.addAll(row);
    }
    row.clear();
  }

  @Override
  public void run(Warp warp) {
    if (!repeats(warp) || !locate(warp)) {
      for (Request request : requests) {
        request.run(warp);
      }
    } else if (warp.log != null) {
      if (batch == null) {
        batch = newBatch();
      }
      warp.log.access(batch, starts);
    }
  }

  /** Whether the lanes and shapes are those of the last run, for which each request is set up. */
  private boolean repeats(Warp warp) {
    boolean same = warp.active == mask;
    mask = warp.active;
    for (Range range : ranges) {
      Shape shape = warp.registers[range.lowest.register()].shape;
      if (shape != range.shape || !shape.shared) {
        range.shape = shape;
        same = false;
      }
    }
    if (!same) {
      batch = null;
    }
    return same;
  }

  private boolean locate(Warp warp) {
    for (int range = 0; range < ranges.length; range++) {
      starts[range] = ranges[range].lowest.checkedBase(warp, ranges[range].reach);
      if (starts[range] == Request.UNSAFE) {
        return false;
      }
    }
    return true;
  }

  private WarpLog.Batch newBatch() {
    return new WarpLog.Batch(
        Arrays.stream(requests).mapToInt(Request::siteIndex).toArray(),
        Arrays.stream(rangeOf)
            .mapToObj(range -> ranges[range].lowest.pattern())
            .toArray(LanePattern[]::new),
        rangeOf,
        distances);
  }
}
