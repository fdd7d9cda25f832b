package dev.warpsweep.capture.execute.state;

/** The state of one mbarrier. There is none while waits are {@linkplain SkippedWaits skipped}. */
public final class MbarrierState {
  private int expectedArrivals;
  private int pendingArrivals;
  private long pendingBytes;
  private int parity;

  /** The top bit of {@code arrivals} is the parity of the first phase. */
  MbarrierState(int arrivals) {
    expectedArrivals = arrivals & Integer.MAX_VALUE;
    pendingArrivals = expectedArrivals;
    parity = arrivals >>> (Integer.SIZE - 1);
  }

  /** The parity of the phase that is not yet complete. */
  public int parity() {
    return parity;
  }

  /** Later phases expect fewer arrivals. */
  public void drop(int arrivals) {
    expectedArrivals -= arrivals;
  }

  /** Counts arrivals and expects more bytes; negative bytes have landed. */
  public void update(int arrivals, int bytes) {
    pendingArrivals -= arrivals;
    pendingBytes += bytes;
    if (pendingArrivals == 0 && pendingBytes == 0) {
      parity ^= 1;
      pendingArrivals = expectedArrivals;
    }
  }
}
