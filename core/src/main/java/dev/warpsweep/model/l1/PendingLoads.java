package dev.warpsweep.model.l1;

import dev.warpsweep.model.common.Clock;
import dev.warpsweep.model.l2.CrossbarPort;
import java.util.Arrays;

/**
 * The loads of one SM that wait for L2. Each waits for a run of the port's requests, and has a
 * waiter: a number below 4096 that means something only to the {@link Waiters}.
 */
public final class PendingLoads {
  // A load is one word. From bit 0: its waiter, how many requests it waits for, the first of them.
  private static final int FIELD_BITS = 12;
  private static final int FIELD_MASK = (1 << FIELD_BITS) - 1;

  /** Whatever waits for loads. */
  public interface Waiters {
    /** One more load is on its way to a waiter, and its time is not known yet. */
    void expect(int waiter);

    /** Some of a load's data arrives at {@code time}. The last call for each load is complete. */
    void answer(int waiter, long time, boolean complete);
  }

  private final CrossbarPort port;
  private final Waiters waiters;
  private long[] loads = new long[256];
  private int count;

  public PendingLoads(CrossbarPort port, Waiters waiters) {
    this.port = port;
    this.waiters = waiters;
  }

  void add(int waiter, long firstRequest, long requests) {
    if (count == loads.length) {
      loads = Arrays.copyOf(loads, 2 * count);
    }
    loads[count++] = pack(waiter, firstRequest, requests);
    waiters.expect(waiter);
  }

  /** Passes on the answers that the port has received. */
  public void settle() {
    long unanswered = port.firstUnanswered();
    int kept = 0;
    for (int at = 0; at < count; at++) {
      long load = loads[at];
      long request = firstRequestOf(load);
      if (request >= unanswered) {
        loads[kept++] = load;
        continue;
      }
      long end = request + requestsOf(load);
      long latest = 0;
      for (; request < Math.min(end, unanswered); request++) {
        latest = Clock.later(latest, port.answeredAt(request));
      }
      int waiter = waiterOf(at);
      waiters.answer(waiter, latest, request == end);
      if (request < end) {
        // The port may soon reuse the places of the answered requests, so only the rest are kept.
        loads[kept++] = pack(waiter, request, end - request);
      }
    }
    count = kept;
  }

  public int count() {
    return count;
  }

  /** The waiter of one of the {@link #count} loads. */
  public int waiterOf(int index) {
    return (int) loads[index] & FIELD_MASK;
  }

  private static long pack(int waiter, long firstRequest, long requests) {
    return (firstRequest << (2 * FIELD_BITS)) | (requests << FIELD_BITS) | waiter;
  }

  private static long firstRequestOf(long load) {
    return load >>> (2 * FIELD_BITS);
  }

  private static long requestsOf(long load) {
    return (load >> FIELD_BITS) & FIELD_MASK;
  }
}
