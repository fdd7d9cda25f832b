package dev.warpsweep.model;

import dev.warpsweep.model.ReplayListener.Level;

/**
 * A request on its way through L2. A thread has a batch of these, which it fills again and again.
 */
final class L2Request {
  int sm;

  /** Its place in the SM's port. */
  int index;

  int column;
  int cluster;

  /** No request that comes after this one left before this time. */
  long now;

  long segment;
  long line;

  /** Where its set lies in either slice of the column. */
  int set;

  int partition;
  int home;
  int row;
  boolean onHost;
  int level;

  void reach(Level reached) {
    level = Math.max(level, reached.ordinal());
  }
}
