package dev.warpsweep.model.l1;

import dev.warpsweep.arch.Key;
import dev.warpsweep.model.common.Clock;
import dev.warpsweep.model.common.LaunchSetup;
import dev.warpsweep.model.program.StepProgram;
import java.util.BitSet;

/** What an SM waits for when it first comes to each stretch of a launch's code. */
public final class FirstFetches {
  private static final int LINE_INSTRUCTIONS = InstructionCache.LINE_INSTRUCTIONS;

  /** An empty kernel's time covers fetching so many. The next come from L2. */
  private static final int FREE_INSTRUCTIONS = 8;

  private final StepProgram program;
  private final CodeInL2 code;

  /** When each stretch is here, plus one; 0 until a warp has come to it. */
  private final long[] fetchedAt;

  private final BitSet linesInSm = new BitSet();
  private final BitSet piecesAsked = new BitSet();
  private final long l2Ticks;
  private final long jumpTicks;

  public FirstFetches(LaunchSetup setup, StepProgram program, CodeInL2 code) {
    this.code = code;
    this.program = program;
    Clock clock = setup.clock();
    fetchedAt = new long[program.stretches()];
    l2Ticks = clock.cycles(Key.L2_LATENCY_CYCLES);
    // Larger code goes through the InstructionCache, which times its misses itself.
    jumpTicks = program.fitsInstructionCache() ? clock.cycles(Key.CONSTANT_MISS_CYCLES) : 0;
    linesInSm.set(0);
  }

  /** When a warp that comes to a stretch at {@code time} can start on it. */
  public long readyAt(int stretch, long time) {
    if (fetchedAt[stretch] == 0) {
      fetchedAt[stretch] = fetch(stretch, time) + program.coldTicks(stretch) + 1;
    }
    return Math.max(time, fetchedAt[stretch] - 1);
  }

  private long fetch(int stretch, long time) {
    int first = program.firstInstructionOf(stretch);
    int last = first + Math.max(0, program.instructionsOf(stretch) - 1);
    long ready = time + (stretch == 0 && program.instructions() > FREE_INSTRUCTIONS ? l2Ticks : 0);
    ready += linesInSm.get(first / LINE_INSTRUCTIONS) ? 0 : jumpTicks;
    // One line is fetched ahead.
    linesInSm.set(first / LINE_INSTRUCTIONS, last / LINE_INSTRUCTIONS + 2);
    int lastPiece = last / CodeInL2.PIECE_INSTRUCTIONS;
    for (int piece = first / CodeInL2.PIECE_INSTRUCTIONS; piece <= lastPiece; piece++) {
      ready = piecesAsked.get(piece) ? ready : code.readyAt(piece, ready);
      piecesAsked.set(piece);
    }
    return ready;
  }
}
