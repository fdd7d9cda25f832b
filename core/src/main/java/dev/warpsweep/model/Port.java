package dev.warpsweep.model;

import dev.warpsweep.arch.Key;

/**
 * An SM's link to L2: a ring of its requests in order, from those waiting to leave back to the
 * latest that were answered. Requests are numbered without end and found at their number modulo the
 * ring.
 */
final class Port {
  static final int READ = 0;
  static final int WRITE = 1;
  static final int ATOMIC = 2;
  static final int RING = 1 << 11;

  // Each request: its segment; row << 16 | level << 12 | kind << 8 | whole << 4 | sectors; when it
  // leaves; when it is answered.
  private static final int STRIDE = 4;

  private final long[] ring = new long[RING * STRIDE];

  /** The bytes written, for writes that leave part of a sector as it was. */
  private long[] bytes = {};

  final Unit out = new Unit();
  final Unit in = new Unit();
  private final int inFlight;
  private final long sendTicks;
  private final long returnTicks;
  private final long leastLatency;
  private final long queueTicks;
  private final int backlog;
  long added;
  long sent;
  long answered;

  /** How many of the requests so far were for four sectors. */
  long wholeLines;

  Port(Clock clock, int l1Lines) {
    // Each read in flight holds a line of L1.
    inFlight = Math.min(clock.gpu().whole(Key.L1_IN_FLIGHT), l1Lines);
    sendTicks = Clock.cycles(Sectors.BYTES / clock.gpu().real(Key.CROSSBAR_SEND_BYTES));
    returnTicks = Clock.cycles(Sectors.BYTES / clock.gpu().real(Key.CROSSBAR_RETURN_BYTES));
    backlog = clock.gpu().whole(Key.L1_BACKLOG_REQUESTS);
    queueTicks = clock.cycles(Key.CROSSBAR_QUEUE_CYCLES);
    leastLatency = clock.cycles(Key.L2_LATENCY_CYCLES);
  }

  static int indexOf(long number) {
    return (int) number & RING - 1;
  }

  /** Queues a request, and returns its index. */
  int add(long segment, int kind, int masks, int row, long now, long ready) {
    long earlier = added - inFlight;
    long room =
        earlier < answered
            ? answeredAt(indexOf(earlier))
            : leavesAt(indexOf(earlier)) + leastLatency;
    int index = indexOf(added++);
    wholeLines += Footprint.sectorsOf(masks) + 1 >> 4;
    ring[index * STRIDE] = segment;
    ring[index * STRIDE + 1] = (long) row << 16 | kind << 8 | masks;
    ring[index * STRIDE + 2] = out.take(Clock.later(now, room), ready, sendingTicks(kind, masks));
    ring[index * STRIDE + 3] = Clock.UNKNOWN;
    return index;
  }

  /** When few enough requests are waiting to leave for L1 to look up the next line. */
  long roomAt() {
    return leavesAt(indexOf(added - backlog));
  }

  /**
   * Whether the request at an index is a write to a segment that is in the backlog at a given time.
   */
  boolean holdsWrite(int index, long segment, long time) {
    return numberOf(index) >= Math.max(sent, added - backlog)
        && kind(index) == WRITE
        && segment(index) == segment
        && leavesAt(index) >= time;
  }

  /** Adds bytes to the write at an index. */
  void mergeWrite(int index, long low, long high) {
    long allLow = low | bytes(index, 0);
    long allHigh = high | bytes(index, 1);
    setBytes(index, allLow, allHigh);
    long before = sendingTicks(WRITE, (int) ring[index * STRIDE + 1]);
    ring[index * STRIDE + 1] |=
        Sectors.whole(allLow, allHigh) << 4 | Sectors.touched(allLow, allHigh);
    out.take(0, 0, sendingTicks(WRITE, (int) ring[index * STRIDE + 1]) - before);
  }

  void setBytes(int index, long low, long high) {
    bytes = bytes.length == 0 ? new long[2 * RING] : bytes;
    bytes[2 * index] = low;
    bytes[2 * index + 1] = high;
  }

  /** Sends what leaves before {@code end}. */
  void send(long end) {
    while (sent < added && leavesAt(indexOf(sent)) < end) {
      sent++;
    }
  }

  /** See {@link Sm#fetch}: the requests just answered, and the places of about as many new ones. */
  long fetch() {
    long sum = 0;
    for (long number = 0; number < sent - answered; number += 2) {
      sum += segment(indexOf(answered + number));
      sum += segment(indexOf(added + number)) + segment(indexOf(added + number - inFlight));
    }
    return sum;
  }

  /** Whether the next request must wait for an answer whose time is not known yet. */
  boolean isFull() {
    return added - answered >= inFlight;
  }

  /** Lets the answers to all that was sent through the return link. Gives the time of the last. */
  long receive() {
    long last = 0;
    for (; answered < sent; answered++) {
      int index = indexOf(answered);
      if (kind(index) != READ) {
        // A slice that is behind with writes holds up whatever this SM sends after them.
        out.freeAt = Clock.later(out.freeAt, answeredAt(index) - leastLatency - queueTicks);
      }
      if (kind(index) != WRITE) {
        long ticks = returnTicks * Integer.bitCount(sectors(index));
        long start = in.take(leavesAt(index) + leastLatency, answeredAt(index), ticks);
        ring[index * STRIDE + 3] = start + ticks - returnTicks;
      }
      last = Clock.later(last, answeredAt(index));
    }
    return last;
  }

  /** The number of the latest request at an index. */
  long numberOf(int index) {
    return added - 1 - indexOf(added - 1 - index);
  }

  long segment(int index) {
    return ring[index * STRIDE];
  }

  int row(int index) {
    return (int) (ring[index * STRIDE + 1] >>> 16);
  }

  int kind(int index) {
    return (int) ring[index * STRIDE + 1] >> 8 & 15;
  }

  int sectors(int index) {
    return Footprint.sectorsOf(ring[index * STRIDE + 1]);
  }

  int wholeSectors(int index) {
    return Footprint.wholeSectorsOf(ring[index * STRIDE + 1]);
  }

  /** Half of the mask of the bytes that a write covers. */
  long bytes(int index, int half) {
    return wholeSectors(index) == sectors(index)
        ? Sectors.bytesOf(sectors(index), half)
        : bytes[2 * index + half];
  }

  long leavesAt(int index) {
    return ring[index * STRIDE + 2];
  }

  long answeredAt(int index) {
    return ring[index * STRIDE + 3];
  }

  /** The ordinal of the {@link ReplayListener.Level} that served a request. */
  int level(int index) {
    return (int) ring[index * STRIDE + 1] >> 12 & 15;
  }

  void answer(int index, long time, int level) {
    ring[index * STRIDE + 1] |= level << 12;
    ring[index * STRIDE + 3] = time;
  }

  /** Data goes in packets of a sector. A mask of bytes or an atomic's operation takes one more. */
  private long sendingTicks(int kind, int masks) {
    if (kind == READ) {
      return Math.min(sendTicks, Clock.TICKS_PER_CYCLE);
    }
    boolean plain = kind == WRITE && Footprint.wholeSectorsOf(masks) == Footprint.sectorsOf(masks);
    return sendTicks * (Integer.bitCount(Footprint.sectorsOf(masks)) + (plain ? 0 : 1));
  }
}
