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
  static final int RING = 1 << 10;

  /** With this many requests waiting to leave, the load-store unit takes no more. */
  private static final int BACKLOG = 32;

  // Each request: its segment; row << 16 | level << 12 | kind << 8 | whole << 4 | sectors; when it
  // leaves; when it is answered.
  private static final int STRIDE = 4;

  private final long[] ring = new long[RING * STRIDE];

  /** The bytes written, for writes that leave part of a sector as it was. */
  private final long[] bytes = new long[RING * 2];

  final Unit out = new Unit();
  final Unit in = new Unit();
  private final int inFlight;
  private final long sendTicks;
  private final long returnTicks;
  private final long leastLatency;
  private long estimate;
  long added;
  long sent;
  long answered;

  Port(Clock clock, int l1Lines) {
    // Each read in flight holds a line of L1.
    inFlight = Math.min(clock.gpu().whole(Key.L1_IN_FLIGHT), l1Lines);
    sendTicks = Clock.cycles(Sectors.BYTES / clock.gpu().real(Key.CROSSBAR_SEND_BYTES));
    returnTicks = Clock.cycles(Sectors.BYTES / clock.gpu().real(Key.CROSSBAR_RETURN_BYTES));
    leastLatency = clock.cycles(Key.L2_LATENCY_CYCLES);
  }

  static int indexOf(long number) {
    return (int) number & RING - 1;
  }

  /** Queues a request, and returns its index. */
  int add(long segment, int kind, int masks, int row, long now, long ready) {
    int index = indexOf(added++);
    long leaves = Math.max(estimate, now);

    ring[index * STRIDE] = segment;
    ring[index * STRIDE + 1] = (long) row << 16 | kind << 8 | masks;
    ring[index * STRIDE + 2] = Math.max(leaves, ready);
    ring[index * STRIDE + 3] = Clock.UNKNOWN;
    estimate = leaves + sendingTicks(index);
    return index;
  }

  /** Whether the request at an index is a write to a segment that has not left by a given time. */
  boolean holdsWrite(int index, long segment, long time) {
    return numberOf(index) >= sent
        && kind(index) == WRITE
        && segment(index) == segment
        && leavesAt(index) >= time;
  }

  /** Adds bytes to the write at an index. */
  void mergeWrite(int index, long low, long high) {
    long allLow = low | bytes(index, 0);
    long allHigh = high | bytes(index, 1);
    setBytes(index, allLow, allHigh);
    ring[index * STRIDE + 1] |=
        Sectors.whole(allLow, allHigh) << 4 | Sectors.touched(allLow, allHigh);
  }

  void setBytes(int index, long low, long high) {
    bytes[2 * index] = low;
    bytes[2 * index + 1] = high;
  }

  /** Sends what can leave before {@code end}. False if too much is left waiting to take more. */
  boolean send(long start, long end) {
    for (; sent < added; sent++) {
      int index = indexOf(sent);
      long room = sent < inFlight ? 0 : answeredAt(indexOf(sent - inFlight));
      long leaves = Math.max(Math.max(out.freeAt, room), leavesAt(index));
      if (Math.max(out.freeAt, room) >= end) {
        break;
      }
      out.take(Math.max(start, room), leaves, sendingTicks(index));
      ring[index * STRIDE + 2] = leaves;
    }
    estimate = Math.max(estimate, out.freeAt);
    return added - sent < BACKLOG;
  }

  /** See {@link Sm#fetch}: the requests just answered, and the places of about as many new ones. */
  long fetch() {
    long sum = 0;
    for (long number = answered; number <= 2 * added - answered; number += 2) {
      sum += segment(indexOf(number));
    }
    for (long number = answered; number < sent; number += 2) {
      sum += segment(indexOf(number + sent - answered - inFlight));
    }
    return sum;
  }

  boolean mayBeFull() {
    return added - sent >= BACKLOG;
  }

  /** Lets the answers to all that was sent through the return link. Gives the time of the last. */
  long receive() {
    long last = 0;
    for (; answered < sent; answered++) {
      int index = indexOf(answered);
      if (kind(index) != WRITE) {
        long ticks = returnTicks * Integer.bitCount(sectors(index));
        long start = in.take(leavesAt(index) + leastLatency, answeredAt(index), ticks);
        ring[index * STRIDE + 3] = start + ticks - returnTicks;
      }
      last = Math.max(last, answeredAt(index));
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

  /** Packets of 32 bytes. A mask of bytes or an atomic's operation needs a packet of its own. */
  int packets(int index) {
    boolean plain = kind(index) == WRITE && wholeSectors(index) == sectors(index);
    return kind(index) == READ ? 1 : Integer.bitCount(sectors(index)) + (plain ? 0 : 1);
  }

  private long sendingTicks(int index) {
    return kind(index) == READ
        ? Math.min(sendTicks, Clock.TICKS_PER_CYCLE)
        : sendTicks * packets(index);
  }
}
