package dev.warpsweep.capture.execute.decode;

import dev.warpsweep.capture.execute.operation.BitLogic;
import dev.warpsweep.capture.execute.operation.Comparisons;
import dev.warpsweep.capture.execute.operation.IntegerOps;
import dev.warpsweep.capture.execute.operation.MicroOp;
import dev.warpsweep.capture.execute.state.WarpState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The code for a division has two values that rise by uneven steps even where the quotient rises
 * evenly, which would end a proof that blocks or trips repeat. One is the high word of a product,
 * which is then shifted; the other is {@code a ^ b}, of which only the sign is wanted. What reads
 * such a value is made to start from its operands, and the slice drops it if nothing else needs it.
 */
public final class Quotients {
  private final Variables variables;
  private final List<MicroOp> ops = new ArrayList<>();

  /** The registers that hold such a value now. */
  private final Map<Integer, Uneven> heldBy = new HashMap<>();

  private int hiddenVariables;

  /**
   * An operation that gives such a value.
   *
   * @param kept what later instructions cannot overwrite: a product's operands, or the predicates
   *     with the signs of an exclusive or's
   */
  private record Uneven(MicroOp op, int[] kept) {}

  private Quotients(Variables variables) {
    this.variables = variables;
  }

  /** Rewrites the operations of one run of instructions. */
  public static List<MicroOp> join(List<MicroOp> run, Variables variables) {
    Quotients quotients = new Quotients(variables);
    run.forEach(quotients::take);
    return quotients.ops;
  }

  private void take(MicroOp op) {
    Uneven read = op.reads.length == 0 ? null : heldBy.get(op.reads[0]);
    Uneven written = null;
    if (op instanceof IntegerOps.MultiplyAddHigh) {
      written = new Uneven(op, Arrays.stream(op.reads, 0, 4).map(each -> copy(op, each)).toArray());
    } else if (op instanceof BitLogic logic && logic.isXor()) {
      written = new Uneven(op, Arrays.stream(op.reads, 0, 2).map(each -> sign(op, each)).toArray());
    } else if (op instanceof IntegerOps.Move) {
      written = read;
    }
    MicroOp joined = read == null ? op : joined(read, op);
    joined.temporary = op.temporary;
    add(op, joined);
    Arrays.stream(op.writes).forEach(heldBy::remove);
    if (written != null && op.guard == WarpState.TRUE) {
      heldBy.put(op.writes[0], written);
    }
  }

  private MicroOp joined(Uneven first, MicroOp second) {
    if (second.reads.length < 2
        || !(variables.all().get(second.reads[1]) instanceof Variables.Immediate number)) {
      return second;
    } else if (first.op instanceof IntegerOps.MultiplyAddHigh product
        && second instanceof IntegerOps.ShiftRight shift
        && number.value() > 0
        && number.value() < Integer.SIZE) {
      return product.followedBy(shift, number.value(), first.kept);
    } else if (first.op instanceof BitLogic
        && second instanceof Comparisons.Less less
        && less.isSigned()
        && number.value() == 0) {
      return new Comparisons.PredicateLogic(
          less.writes[0],
          2 * first.kept[0],
          2 * first.kept[1],
          WarpState.TRUE,
          BitLogic.A ^ BitLogic.B);
    }
    return second;
  }

  private int copy(MicroOp reader, int operand) {
    return variables.all().get(operand) instanceof Variables.Storage
        ? add(reader, new IntegerOps.Move(hidden(reader, false), operand)).writes[0]
        : operand;
  }

  private int sign(MicroOp reader, int operand) {
    int zero = variables.of(new Variables.Immediate(0));
    return add(reader, new Comparisons.Less(hidden(reader, true), operand, zero, true)).writes[0];
  }

  private int hidden(MicroOp reader, boolean predicate) {
    return variables.of(
        new Variables.Storage("kept " + hiddenVariables++, predicate, reader.uniform));
  }

  private MicroOp add(MicroOp original, MicroOp op) {
    op.instruction = original.instruction;
    op.guard = original.guard;
    op.uniform = original.uniform;
    ops.add(op);
    return op;
  }
}
