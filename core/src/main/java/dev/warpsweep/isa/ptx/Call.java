package dev.warpsweep.isa.ptx;

import java.util.List;

/**
 * The operands of a {@code call}.
 *
 * @param target a function's name, or a register that holds its address
 */
public record Call(List<Operand> results, Operand target, List<Operand> arguments) {
  /** The function that {@code printf} becomes. The driver supplies it. */
  public static final String PRINTF = "vprintf";

  /** The function that a failed {@code assert} calls, likewise. */
  public static final String ASSERT = "__assertfail";

  /** Every virtual destructor names it. With no heap to trace, it can only be given null. */
  public static final String FREE = "free";

  public static Call of(PtxInstruction call) {
    int at = call.hasResult() ? 1 : 0;
    boolean hasArguments =
        call.operands().size() > at + 1 && call.operand(at + 1) instanceof Operand.Group;
    return new Call(
        at == 1 ? call.operand(0).elements() : List.of(),
        call.operand(at),
        hasArguments ? call.operand(at + 1).elements() : List.of());
  }

  public boolean isIndirect() {
    return !(target instanceof Operand.FunctionName);
  }

  public boolean calls(String function) {
    return target.equals(new Operand.FunctionName(function));
  }
}
