package dev.warpsweep.capture.execute.slice;

import dev.warpsweep.capture.execute.operation.MicroOp;
import dev.warpsweep.capture.execute.operation.Transfer;
import dev.warpsweep.capture.execute.operation.WarpAction;
import dev.warpsweep.isa.sass.ControlFlow;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Spares computing a kernel's tensor products where they only choose between paths of arithmetic.
 * Attention divides by a sum of them, and a division branches on whether its operands are in the
 * usual range. No access depends on that, so each product can be given as 1, which is in range.
 */
final class ProductStandIns {
  private static final int FLOAT_ONE = 0x3f800000;
  private static final int HALF_ONES = 0x3c003c00;

  private final DecodedKernel kernel;
  private final List<ControlFlow.Run> runs;

  /** The operations as they were decoded. */
  private final List<List<MicroOp>> exact;

  ProductStandIns(DecodedKernel kernel) {
    this.kernel = kernel;
    runs = kernel.kernel.flow().runs();
    exact = List.copyOf(kernel.opsByRun);
  }

  /**
   * Decides anew, since more stores may steer by now. Returns whether products are stood in for.
   */
  boolean apply() {
    Collections.copy(kernel.opsByRun, exact);
    boolean applies =
        kernel.ops().anyMatch(this::isProduct)
            && Slice.steering(kernel).ops.stream().anyMatch(this::isProduct)
            && steeringAccesses().noneMatch(this::isProduct);
    if (applies) {
      kernel.opsByRun.replaceAll(
          ops -> ops.stream().map(op -> isProduct(op) ? standIn(op) : op).toList());
    }
    return applies;
  }

  /**
   * What steers, apart from branches whose arms neither access memory nor make a value that does
   * steer.
   */
  private Stream<MicroOp> steeringAccesses() {
    Map<Integer, BitSet> armsByBranch = new HashMap<>();
    for (int run = 0; run < runs.size(); run++) {
      int branch = run;
      quietArms(branch).ifPresent(arms -> armsByBranch.put(branch, arms));
    }
    while (true) {
      Set<MicroOp> leftOut = Collections.newSetFromMap(new IdentityHashMap<>());
      armsByBranch.forEach(
          (branch, arms) -> {
            exact.get(branch).stream().filter(Transfer.class::isInstance).forEach(leftOut::add);
            opsOf(arms).forEach(leftOut::add);
          });
      Set<MicroOp> steering = Slice.steeringWithout(kernel, leftOut).ops;
      if (!armsByBranch.values().removeIf(arms -> opsOf(arms).anyMatch(steering::contains))) {
        return steering.stream();
      }
    }
  }

  /** The runs between a branch and where its arms meet, if they only compute and never go back. */
  private Optional<BitSet> quietArms(int branch) {
    BitSet arms = new BitSet();
    TreeSet<Integer> open = new TreeSet<>();
    IntStream.of(runs.get(branch).successors()).forEach(open::add);
    if (open.size() < 2) {
      return Optional.empty();
    }
    for (int last = branch; open.size() > 1; ) {
      int run = open.pollFirst();
      if (run <= last || runs.get(run).successors().length == 0) {
        return Optional.empty();
      }
      last = run;
      addWithCallees(run, arms);
      IntStream.of(runs.get(run).successors()).forEach(open::add);
    }
    boolean onlyComputes =
        opsOf(arms).allMatch(ProductStandIns::onlyComputes)
            && exact.get(branch).stream()
                .filter(Transfer.class::isInstance)
                .allMatch(ProductStandIns::onlyComputes);
    return onlyComputes && open.first() > branch ? Optional.of(arms) : Optional.empty();
  }

  private void addWithCallees(int run, BitSet arms) {
    if (!arms.get(run)) {
      arms.set(run);
      for (int callee : runs.get(run).callees()) {
        IntStream.range(0, runs.size())
            .filter(other -> runs.get(other).function() == runs.get(callee).function())
            .forEach(other -> addWithCallees(other, arms));
      }
    }
  }

  private Stream<MicroOp> opsOf(BitSet some) {
    return some.stream().mapToObj(exact::get).flatMap(List::stream);
  }

  private static boolean onlyComputes(MicroOp op) {
    return op instanceof Transfer transfer
        ? transfer.kind == Transfer.Kind.JUMP || transfer.kind == Transfer.Kind.INDIRECT
        : !op.isEssential() || op instanceof WarpAction;
  }

  private boolean isProduct(MicroOp op) {
    return op instanceof WarpAction
        && op.writes.length > 1
        && opcodeOf(op).matches("[HQ]G?MMA\\..*");
  }

  private MicroOp standIn(MicroOp product) {
    int one = opcodeOf(product).contains(".F32") ? FLOAT_ONE : HALF_ONES;
    WarpAction.Body fill =
        (warp, lanes) ->
            IntStream.of(product.writes).forEach(result -> Arrays.fill(warp.rows[result], one));
    MicroOp standIn = new WarpAction(WarpAction.Kind.PURE, new int[0], product.writes, fill);
    standIn.instruction = product.instruction;
    standIn.guard = product.guard;
    standIn.temporary = product.temporary;
    return standIn;
  }

  private String opcodeOf(MicroOp op) {
    return kernel.kernel.flow().listing().operations().get(op.instruction).opcode();
  }
}
