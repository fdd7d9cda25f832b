package dev.warpsweep.model.l1;

import dev.warpsweep.arch.Key;
import dev.warpsweep.model.common.Clock;
import dev.warpsweep.model.common.LaunchSetup;
import dev.warpsweep.model.program.StepProgram;
import java.util.Arrays;

/**
 * When each piece of a launch's code is in L2. The launch brings the start of it there, and the
 * first SM to need any other piece fetches that from DRAM for all of them. SMs learn of one
 * another's fetches between epochs, so that no thread's pace matters.
 */
public final class CodeInL2 {
  static final int PIECE_INSTRUCTIONS = 1024 / StepProgram.INSTRUCTION_BYTES;

  private static final int PREFETCHED_PIECES = 64;

  private final long dramTicks;
  private final long[] knownAt;
  private final long[] arrivesAt;
  private boolean hasNews;

  public CodeInL2(LaunchSetup setup, StepProgram program) {
    Clock clock = setup.clock();
    dramTicks = clock.cycles(Key.L2_LATENCY_CYCLES) + clock.ns(Key.DRAM_LATENCY_NS);
    knownAt = new long[program.instructions() / PIECE_INSTRUCTIONS + 1];
    boolean isEmpty = setup.startsWithEmptyL2();
    Arrays.setAll(knownAt, piece -> isEmpty && piece >= PREFETCHED_PIECES ? Clock.UNKNOWN : 0);
    arrivesAt = knownAt.clone();
  }

  /** When an SM that asks for a piece at {@code time} finds it there. */
  long readyAt(int piece, long time) {
    return knownAt[piece] <= time ? time : fetch(piece, time);
  }

  private synchronized long fetch(int piece, long time) {
    arrivesAt[piece] = Math.min(arrivesAt[piece], time + dramTicks);
    hasNews = true;
    return Math.min(knownAt[piece], time + dramTicks);
  }

  /** Called between epochs, while no SM runs. */
  public synchronized void exchange() {
    if (hasNews) {
      System.arraycopy(arrivesAt, 0, knownAt, 0, knownAt.length);
      hasNews = false;
    }
  }
}
