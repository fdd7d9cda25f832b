package dev.warpsweep.model.l2;

import dev.warpsweep.arch.Key;
import dev.warpsweep.model.common.Clock;
import dev.warpsweep.model.common.Sectors;
import dev.warpsweep.model.common.SerialUnit;

/**
 * An SM's link to L2: a ring of its requests in order, from those waiting to leave back to the
 * oldest whose answer may not have arrived. Requests are numbered without end, from 1, and found at
 * their number modulo the ring. The ring grows with need, since a small one stays in the host's
 * caches.
 */
public final class CrossbarPort {
  static final int READ = 0;
  static final int WRITE = 1;
  static final int ATOMIC = 2;
  static final int MOST_PLACES = 1 << 11;
  private static final int FIRST_PLACES = 64;

  // Each request: its segment; its details; when it leaves; when it is answered, or until then when
  // it was last added to. The details are
  // row << 32 | link << 16 | levels << 10 | kind << 8 | whole sectors << 4 | sectors. In place of
  // a link and whole sectors, an atomic has its cycles at L2 and its number of packets.
  private static final int WORDS = 4;
  private long[] ring = new long[FIRST_PLACES * WORDS];

  /** The bytes written, in two words, for writes that leave part of a sector as it was. */
  private long[] bytes = new long[FIRST_PLACES * 2];

  private final SerialUnit out = new SerialUnit();
  private final SerialUnit in = new SerialUnit();
  private final int inFlight;
  private final long sendTicks;
  private final long readTicks;
  private final long returnTicks;
  private final long leastLatency;
  private final long queueTicks;
  private final int backlog;
  public long added = 1;
  public long sent = 1;
  public long answered = 1;

  /** Requests before this one are over, and their places may have been used again. */
  public long arrived = 1;

  /** When the latest answer so far arrives. */
  private long lastTick;

  // Once this time has passed, so have the requests before this number.
  private long nextArrivedAt;
  private long nextArrived = 1;

  /** How many of the requests so far were for four sectors. */
  public long wholeLines;

  public CrossbarPort(Clock clock, int l1Lines) {
    // Each read in flight holds a line of L1.
    inFlight = Math.min(clock.gpu().whole(Key.L1_IN_FLIGHT), l1Lines);
    sendTicks = Clock.cycles(Sectors.BYTES / clock.gpu().real(Key.CROSSBAR_SEND_BYTES));
    readTicks = Math.min(sendTicks, Clock.TICKS_PER_CYCLE);
    returnTicks = Clock.cycles(Sectors.BYTES / clock.gpu().real(Key.CROSSBAR_RETURN_BYTES));
    backlog = clock.gpu().whole(Key.L1_BACKLOG_REQUESTS);
    queueTicks = clock.cycles(Key.CROSSBAR_QUEUE_CYCLES);
    leastLatency = clock.cycles(Key.L2_LATENCY_CYCLES);
  }

  /** Makes room for the requests of one instruction. */
  public void reserve(int requests) {
    if (added + requests - arrived > ring.length / WORDS) {
      grow(requests);
    }
  }

  private void grow(int requests) {
    arrived = Math.max(arrived, added + requests - MOST_PLACES);
    int places = Integer.highestOneBit((int) (added + requests - arrived) - 1) << 1;
    if (places * WORDS > ring.length) {
      ring = repeated(ring, places * WORDS);
      bytes = repeated(bytes, places * 2);
    }
  }

  /** Copies of a ring end to end have every request at its number. */
  private static long[] repeated(long[] words, int length) {
    long[] longer = new long[length];
    for (int at = 0; at < length; at += words.length) {
      System.arraycopy(words, 0, longer, at, words.length);
    }
    return longer;
  }

  /**
   * Queues a read, and returns its number.
   *
   * @param earlier the last read that filled the same line of L1
   */
  public long addRead(long segment, int sectors, int row, long earlier, long now, long ready) {
    long link = earlier < arrived ? 0 : added - earlier;
    return add(segment, (long) row << 32 | link << 16 | sectors, readTicks, now, ready);
  }

  /** Queues a write, and returns its number. */
  public long addWrite(long segment, int masks, int row, long now, long ready) {
    return add(
        segment, (long) row << 32 | WRITE << 8 | masks, sendingTicks(WRITE, masks), now, ready);
  }

  /**
   * Queues an atomic. At its slice's input it is a header and its sectors, or the header alone for
   * one operand; one that returns values takes each sector twice. The slice then works through a
   * sector a cycle, or two doubles.
   */
  public void addAtomic(
      boolean returnsData,
      boolean addsDoubles,
      long segment,
      int sectors,
      int bytes,
      int row,
      long now,
      long ready) {
    int count = Integer.bitCount(sectors);
    boolean lone = count == 1 && bytes <= Long.BYTES;
    int packets = returnsData ? 2 * count : lone ? 1 : 1 + count;
    int cycles = Math.max(count, addsDoubles ? bytes / (2 * Double.BYTES) : 0);
    long details = (long) row << 32 | cycles << 16 | ATOMIC << 8 | packets << 4 | sectors;
    add(segment, details, sendingTicks(ATOMIC, sectors), now, ready);
  }

  private long add(long segment, long details, long ticks, long now, long ready) {
    long room = doneAt(added - inFlight, now);
    wholeLines += (Sectors.touchedOf(details) + 1) >> 4;
    int at = at(added);
    long leavesAt = out.take(room, ready, ticks);
    ring[at + 3] = leavesAt;
    ring[at + 2] = leavesAt;
    ring[at + 1] = details;
    ring[at] = segment;
    return added++;
  }

  /** When, from now on, a request is answered; at the earliest, if that is not known yet. */
  public long doneAt(long request, long now) {
    if (request < arrived) {
      return now;
    }
    return Clock.later(
        now, request < answered ? answeredAt(request) : leavesAt(request) + leastLatency);
  }

  /** When, from now on, few enough requests are waiting to leave for L1 to look up another line. */
  public long roomAt(long now) {
    return added - backlog < sent ? now : Clock.later(now, leavesAt(added - backlog));
  }

  /**
   * Whether a request is a write to a segment that is in the backlog at a given time. Bytes and
   * halves of words are merged only in its newest third.
   */
  public boolean holdsWrite(long request, long segment, int widthBytes, long time) {
    return request >= added - (widthBytes < Integer.BYTES ? backlog / 3 : backlog)
        && request >= sent
        && segment(request) == segment
        && kindOf(details(request)) == WRITE
        && ring[at(request) + 3] >= time;
  }

  /** Adds bytes to a write. */
  public void mergeWrite(long request, long low, long high, long time) {
    ring[at(request) + 3] = Clock.later(leavesAt(request), time);
    long allLow = low | bytes(request, 0);
    long allHigh = high | bytes(request, 1);
    setBytes(request, allLow, allHigh);
    long before = sendingTicks(WRITE, (int) details(request));
    ring[at(request) + 1] |= Sectors.whole(allLow, allHigh) << 4 | Sectors.touched(allLow, allHigh);
    out.take(0, 0, sendingTicks(WRITE, (int) details(request)) - before);
  }

  public void setBytes(long request, long low, long high) {
    bytes[at(request) / 2 + 1] = high;
    bytes[at(request) / 2] = low;
  }

  /** Half of the mask of the bytes that a write covers. */
  long bytes(long request, int half) {
    long details = details(request);
    return Sectors.wholeOf(details) == Sectors.touchedOf(details)
        ? Sectors.bytesOf(Sectors.touchedOf(details), half)
        : bytes[at(request) / 2 + half];
  }

  /** Whether the next request must wait for an answer whose time is not known yet. */
  public boolean isFull() {
    return added - answered >= inFlight;
  }

  /** Lets the answers to all that was sent through the return link. */
  public void receive() {
    long last = lastTick;
    for (long request = answered; request < sent; request++) {
      int at = at(request);
      long answer = ring[at + 3];
      int kind = kindOf(ring[at + 1]);
      if (kind != READ) {
        // A slice that is behind with writes holds up whatever this SM sends after them.
        out.blockUntil(answer - leastLatency - queueTicks);
      }
      if (kind != WRITE) {
        long ticks = returnTicks * Integer.bitCount(Sectors.touchedOf(ring[at + 1]));
        answer = in.take(ring[at + 2] + leastLatency, answer, ticks) + ticks - returnTicks;
        ring[at + 3] = answer;
      }
      last = Clock.later(last, answer);
    }
    answered = sent;
    lastTick = last;
  }

  /** Lets go of requests that were over by now. Their answers must have been passed on. */
  public void forget(long now) {
    if (nextArrivedAt <= now) {
      arrived = Math.max(arrived, nextArrived);
      nextArrived = answered;
      nextArrivedAt = lastTick;
    }
  }

  /**
   * Prefetches on the host the requests just answered, and the places of about as many new ones.
   */
  public long fetch() {
    long sum = 0;
    for (int step = 0, count = (int) (sent - answered); step < count; step += 2) {
      sum += segment(answered + step) + segment(added + step);
    }
    return sum;
  }

  public long segment(long request) {
    return ring[at(request)];
  }

  /** The low byte is a {@link Sectors#pair}. */
  public long details(long request) {
    return ring[at(request) + 1];
  }

  public long leavesAt(long request) {
    return ring[at(request) + 2];
  }

  public long answeredAt(long request) {
    return ring[at(request) + 3];
  }

  /** {@code levels} has a bit for each {@link ReplayListener.Level} beyond L2 that it reached. */
  void answer(long request, long time, int levels) {
    ring[at(request) + 3] = time;
    ring[at(request) + 1] |= levels << 10;
  }

  static int rowOf(long details) {
    return (int) (details >> 32);
  }

  static int kindOf(long details) {
    return (int) details >> 8 & 3;
  }

  /** What a write or an atomic takes of its slice's input. A whole line needs no header. */
  static int packetsOf(long details) {
    int whole = Sectors.wholeOf(details);
    if (kindOf(details) == ATOMIC) {
      return whole;
    }
    return Integer.bitCount(Sectors.touchedOf(details)) + (whole == 15 ? 0 : 1);
  }

  static int atomicCyclesOf(long details) {
    return (int) details >>> 16;
  }

  public static int levelsOf(long details) {
    return (int) details >> 10 & 63;
  }

  /** The read before this one that filled the same line of L1, or 0. */
  public long earlierFill(long request) {
    int link = (int) details(request) >>> 16;
    return link == 0 ? 0 : request - link;
  }

  /** When the latest answer so far arrives. */
  public long lastTick() {
    return lastTick;
  }

  /** How long the busier of its two directions has worked. */
  public long busyTicks() {
    return Math.max(in.busyTicks(), out.busyTicks());
  }

  private int at(long request) {
    return (int) request * WORDS & ring.length - 1;
  }

  /** Data goes in packets of a sector. A mask of bytes or an atomic's operation takes one more. */
  private long sendingTicks(int kind, int masks) {
    boolean plain = kind == WRITE && Sectors.wholeOf(masks) == Sectors.touchedOf(masks);
    return sendTicks * (Integer.bitCount(Sectors.touchedOf(masks)) + (plain ? 0 : 1));
  }
}
