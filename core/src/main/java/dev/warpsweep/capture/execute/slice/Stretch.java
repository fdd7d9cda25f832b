package dev.warpsweep.capture.execute.slice;

import dev.warpsweep.capture.execute.decode.DecodedInstruction;
import dev.warpsweep.capture.execute.operation.BarrierOps;
import dev.warpsweep.capture.execute.operation.MicroOp;
import dev.warpsweep.capture.execute.operation.Transfer;
import dev.warpsweep.isa.sass.ControlFlow;
import dev.warpsweep.isa.sass.Mnemonic;
import dev.warpsweep.isa.sass.Opcode;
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
   * If it starts with a {@code BSYNC}, the register with the lanes that meet there; else -1. The
   * stretch numbered one less is that instruction alone, for each further group that arrives.
   */
  public final int convergence;

  /** The registers by which it tells groups of lanes apart, if it does. */
  public final int[] compared;

  public final boolean hasBarrier;
  public final boolean yields;
  public final @Nullable Transfer transfer;

  /** Where lanes go that do not take the transfer, and those that take a direct one. */
  public @Nullable Stretch next;

  public @Nullable Stretch target;

  /** The loop that starts here. */
  public @Nullable Loop loop;

  Stretch(ControlFlow flow, int run, int number, DecodedInstruction first, List<MicroOp> kept) {
    ControlFlow.Run span = flow.runs().get(run);
    this.run = run;
    this.number = number;
    firstInstruction = span.first();
    instructions = span.end() - span.first();
    convergence = first.convergence();
    compared = first.compared();
    hasBarrier = kept.stream().anyMatch(BarrierOps.Arrive.class::isInstance);
    yields =
        flow.listing().operations().subList(span.first(), span.end()).stream()
            .anyMatch(operation -> Opcode.of(operation.opcode()).is(Mnemonic.YIELD));
    transfer =
        kept.stream()
            .filter(Transfer.class::isInstance)
            .map(Transfer.class::cast)
            .findAny()
            .orElse(null);
    ops = kept.toArray(MicroOp[]::new);
  }
}
