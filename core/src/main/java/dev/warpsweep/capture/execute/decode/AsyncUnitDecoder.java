package dev.warpsweep.capture.execute.decode;

import dev.warpsweep.capture.execute.operation.BarrierOps;
import dev.warpsweep.capture.execute.operation.OperandRequest;
import dev.warpsweep.capture.execute.state.WarpState;
import dev.warpsweep.isa.sass.Listing;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The instructions for Hopper's asynchronous units whose opcode tells the replay all it needs. */
final class AsyncUnitDecoder {
  private static final Pattern SHAPE = Pattern.compile("\\.64x(\\d+)x\\d+");

  private final Expansion out;

  /**
   * A guarded one gets an operand, which is empty where the instruction does nothing. So do
   * products and waits, whose costs a replay counts at that site.
   */
  AsyncUnitDecoder(Expansion out) {
    this.out = out;
    out.ignore(".*");
    boolean isCounted = out.operation.opcode().matches(".GMMA.*|WARPGROUP.DEPBAR.*|UCGABAR_WAIT.*");
    if (isCounted || out.guard() != WarpState.TRUE) {
      out.add(new OperandRequest(out.zero, false));
    }
  }

  void onlyTimed() {
    out.skipOperands();
  }

  /** A warpgroup's product of 64 rows. Its 128 threads share the sums, two halves to a register. */
  void product(Listing listing) {
    Matcher shape = SHAPE.matcher(out.operation.opcode());
    Expansion.require(shape.find());
    int columns = Integer.parseInt(shape.group(1));
    out.refuseResults(listing, out.targets(out.next(), columns / (out.opcode.has("F16") ? 4 : 2)));
    out.skipOperands();
  }

  /** A request for more registers succeeds at once. */
  void setRegisters() {
    out.predicates().forEach(granted -> out.predicateResult(granted, () -> WarpState.TRUE));
    out.skipOperands();
  }

  void clusterBarrier(boolean waits) {
    out.add(new BarrierOps.OfCluster(waits));
  }
}
