package dev.warpsweep.capture.execute.slice;

import java.util.BitSet;

/** A loop of the machine code, and what has been learnt from trying to jump over its trips. */
public final class Loop {
  /** Rings of buffers repeat after this many trips, or after twice as many with their phase. */
  private static final int[] PERIODS = {1, 2, 4, 8, 3, 6, 5, 10, 12, 16, 7, 14};

  private static final int MAX_PAUSE_TRIPS = 1 << 16;

  /** A period that has worked is given up only after failing this often in a row. */
  private static final int LIVES = 4;

  /** The runs that it holds. */
  public final BitSet body;

  /** The registers and predicates that one trip hands to the next. */
  public final int[] registers;

  public final int[] predicates;

  /** Whether it only polls memory. */
  public final boolean polls;

  private int period;
  private int lives;
  private int pauseTrips;
  private int tripsToWait;

  Loop(BitSet body, int[] registers, int[] predicates, boolean polls) {
    this.body = body;
    this.registers = registers;
    this.predicates = predicates;
    this.polls = polls;
  }

  /** After how many trips to expect the next repeat. */
  public int period() {
    return PERIODS[period];
  }

  /** Counts a trip, and says whether it is time for another try. Tries thin out as they fail. */
  public boolean isWorthTrying() {
    return --tripsToWait < 0;
  }

  public void jumpedFar() {
    lives = LIVES;
    pauseTrips = 0;
    tripsToWait = 0;
  }

  /** A try came to nothing, or to little. If the trips did not repeat, the period may be wrong. */
  public void gainedNothing(boolean repeated) {
    if (!repeated && --lives <= 0) {
      period = (period + 1) % PERIODS.length;
      lives = 0;
    }
    pauseTrips = Math.min(MAX_PAUSE_TRIPS, pauseTrips + pauseTrips / 4 + 1);
    tripsToWait = pauseTrips;
  }
}
