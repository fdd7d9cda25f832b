package dev.warpsweep.capture.execute.slice;

import dev.warpsweep.capture.execute.decode.DecodedInstruction;
import dev.warpsweep.capture.execute.operation.BarrierOps;
import dev.warpsweep.capture.execute.operation.MicroOp;
import dev.warpsweep.capture.execute.operation.Transfer;
import dev.warpsweep.isa.sass.ControlFlow;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A stretch of the trace's code, with the operations of it that must run. */
public final class Stretch {
  /** Its index among the runs of the {@link ControlFlow}, and its number in the trace. */
  public final int run;

  public final int number;
  public final int firstInstruction;
  public final int instructions;
  public final MicroOp[] ops;

  /**
   * If it starts with a {@code BSYNC}, the register with the lanes that meet there; else -1. Lanes
   * that come early execute only that instruction, which is the stretch numbered one less.
   */
  public final int convergence;

  /** The registers by which it tells groups of lanes apart, if it does. */
  public final int[] compared;

  public final boolean hasBarrier;
  public final @Nullable Transfer transfer;

  /** Where lanes go that do not take the transfer, and those that take a direct one. */
  public @Nullable Stretch next;

  public @Nullable Stretch target;

  /** The loop that starts here. */
  public @Nullable Loop loop;

  Stretch(int run, int number, ControlFlow.Run span, DecodedInstruction first, List<MicroOp> kept) {
    this.run = run;
    this.number = number;
    firstInstruction = span.first();
    instructions = span.end() - span.first();
    convergence = first.convergence();
    compared = first.compared();
    hasBarrier = kept.stream().anyMatch(BarrierOps.Arrive.class::isInstance);
    transfer =
        kept.stream()
            .filter(Transfer.class::isInstance)
            .map(Transfer.class::cast)
            .findAny()
            .orElse(null);
    ops = kept.toArray(MicroOp[]::new);
  }
}
