package dev.warpsweep.model;

/**
 * A piece of hardware that does one thing at a time, in order of arrival.
 *
 * <p>Work may be booked a little ahead of its time, out of order. So the backlog grows from the
 * present rather than from each arrival: a booking for later must not leave a gap that work
 * arriving sooner would have used.
 */
final class Unit {
  long freeAt;
  long busy;

  /** Books work that arrives at {@code arrival}, and returns when it starts. */
  long take(long now, long arrival, long ticks) {
    long start = Clock.later(freeAt, now);
    freeAt = start + ticks;
    busy += ticks;
    return Clock.later(start, arrival);
  }
}
