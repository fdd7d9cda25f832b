package dev.warpsweep.model.common;

/**
 * A piece of hardware that does one thing at a time, in order of arrival.
 *
 * <p>Work may be booked a little ahead of its time, out of order. So the backlog grows from the
 * present rather than from each arrival: a booking for later must not leave a gap that work
 * arriving sooner would have used.
 */
public final class SerialUnit {
  private long freeAt;
  private long busy;

  /** Books work that arrives at {@code arrival}, and returns when it starts. */
  public long take(long now, long arrival, long ticks) {
    long start = Clock.later(freeAt, now);
    freeAt = start + ticks;
    busy += ticks;
    return Clock.later(start, arrival);
  }

  /** When the work booked so far is done. */
  public long freeAt() {
    return freeAt;
  }

  /** Starts no work before a time. The wait does not count as work. */
  public void blockUntil(long time) {
    freeAt = Clock.later(freeAt, time);
  }

  public long busyTicks() {
    return busy;
  }
}
