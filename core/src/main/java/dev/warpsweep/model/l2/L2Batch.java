package dev.warpsweep.model.l2;

import com.carrotsearch.hppc.IntArrayList;
import dev.warpsweep.cache.SectoredCache;
import dev.warpsweep.model.common.Tally;
import java.util.stream.Stream;

/**
 * One thread's way into L2. The tags are too large for the host's own caches, so requests are
 * served a batch at a time, once the sets that they need have been prefetched.
 */
public final class L2Batch {
  private static final int SIZE = 128;
  private static final int NUMBER_BITS = Integer.numberOfTrailingZeros(CrossbarPort.MOST_PLACES);

  private final L2 l2;
  private final AddressMap map;
  private final CrossbarPort[] ports;
  private final SectoredCache[] caches;
  private final Tally tally;
  private final L2Request[] requests =
      Stream.generate(L2Request::new).limit(SIZE).toArray(L2Request[]::new);
  private int count;

  /** See {@link SectoredCache#prefetchHost}: storing the sum keeps the reads. */
  long prefetchSum;

  public L2Batch(L2 l2, L2Contents contents, Tally tally) {
    this.l2 = l2;
    map = l2.map;
    ports = l2.ports;
    caches = contents.slices;
    this.tally = tally;
  }

  /** Names a request that an SM has sent. */
  public static int ticket(int sm, long request) {
    return (sm << NUMBER_BITS) | ((int) request & (CrossbarPort.MOST_PLACES - 1));
  }

  /** Takes requests, none of which left before {@code now}. */
  public void add(IntArrayList tickets, long now) {
    for (int from = 0; from < tickets.size(); ) {
      int taken = Math.min(SIZE - count, tickets.size() - from);
      for (int at = 0; at < taken; at++) {
        fill(requests[count + at], tickets.get(from + at), now);
      }
      from += taken;
      count += taken;
      if (count == SIZE) {
        serve();
      }
    }
  }

  /** Answers, in order, the requests that it holds. */
  public void serve() {
    long sum = 0;
    for (int at = 0; at < count; at++) {
      L2Request request = requests[at];
      sum +=
          caches[request.near].prefetchHost(request.place)
              + caches[request.home].prefetchHost(request.place);
    }
    for (int at = 0; at < count; at++) {
      L2Request request = requests[at];
      sum +=
          caches[request.near].prefetchHostEntry(request.place)
              + caches[request.home].prefetchHostEntry(request.place);
    }
    prefetchSum += sum;
    for (int at = 0; at < count; at++) {
      l2.serve(requests[at], tally);
    }
    count = 0;
  }

  private void fill(L2Request request, int ticket, long now) {
    int sm = ticket >> NUMBER_BITS;
    CrossbarPort port = ports[sm];
    long segment = port.segment(ticket);
    request.leavesAt = port.leavesAt(ticket);
    request.packet = port.packet(ticket);
    request.sm = sm;
    request.number = ticket;
    request.now = now;
    request.locate(map, segment, map.columnOf(segment), l2.sides[sm], caches[0]);
  }
}
