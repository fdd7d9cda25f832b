package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.capture.execute.operation.MicroOp;
import dev.warpsweep.capture.execute.operation.Transfer;
import dev.warpsweep.capture.execute.slice.DecodedKernel;
import dev.warpsweep.capture.execute.slice.SlicedKernel;
import dev.warpsweep.capture.execute.slice.Stretch;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.ptx.PtxVariable;
import dev.warpsweep.isa.ptx.StateSpace;
import dev.warpsweep.isa.sass.ControlFlow;
import dev.warpsweep.isa.sass.Mnemonic;
import dev.warpsweep.isa.sass.Opcode;
import dev.warpsweep.isa.sass.Operation;
import dev.warpsweep.trace.Space;
import java.util.List;
import java.util.Set;

/** What shows in a kernel's code alone that its launches cannot be lowered. */
final class Obstacles {
  private static final Set<Transfer.Kind> PLAIN_TRANSFERS =
      Set.of(Transfer.Kind.JUMP, Transfer.Kind.EXIT, Transfer.Kind.TRAP, Transfer.Kind.WARP_SYNC);

  private Obstacles() {}

  /** Returns the kernel's stretches, or throws {@link NotLowerable}. */
  static SlicedKernel check(Kernel ptx, DecodedKernel decoded) {
    checkPtx(ptx);
    SlicedKernel kernel = decoded.sliced();
    kernel.stretches.forEach(stretch -> check(ptx, kernel, stretch));
    // Only the executor learns which stores steer, so here all of them are taken to.
    decoded.storeEverything();
    SlicedKernel whole = decoded.sliced();
    NotLowerable.unless(
        !whole.blocksTalk
            && whole.code.sites().stream().noneMatch(site -> site.space() == Space.OPERAND),
        "it polls, sleeps or chooses a barrier at run time");
    return kernel;
  }

  private static void checkPtx(Kernel ptx) {
    NotLowerable.unless(ptx.functions().size() == 1, "it calls a function");
    NotLowerable.unless(!ptx.dependsOnTiming(), "what it computes depends on when its warps run");
    NotLowerable.unless(
        !ptx.variables().contains(PtxVariable.RESERVED_SHARED),
        "it uses the driver's shared memory");
    NotLowerable.unless(
        ptx.variables().stream().filter(each -> each.space() == StateSpace.LOCAL).count() < 2,
        "the order of its arrays on the stack is not known");
  }

  private static void check(Kernel ptx, SlicedKernel kernel, Stretch stretch) {
    List<Operation> operations = kernel.kernel.flow().listing().operations();
    for (int at = 0; at < stretch.instructions; at++) {
      Operation operation = operations.get(stretch.firstInstruction + at);
      Opcode opcode = Opcode.of(operation.opcode());
      NotLowerable.unless(!ControlFlow.calls(operation), "it calls a function or a slow path");
      NotLowerable.unless(!opcode.hasAny("CAS", "CAST"), "it has a compare-and-swap loop");
      NotLowerable.unless(
          !opcode.branches() || stretch.transfer != null, "it has an unknown branch");
    }
    Transfer transfer = stretch.transfer;
    NotLowerable.unless(
        stretch.compared.length == 0
            && (transfer == null || PLAIN_TRANSFERS.contains(transfer.kind)),
        "it has a jump table, or tells groups of lanes apart");
    for (MicroOp steering : stretch.ops) {
      NotLowerable.unless(
          !isFused(ptx, operations.get(steering.instruction)),
          "it is steered by a multiply and an add that the assembler fused");
    }
  }

  /** The instrumented kernel rounds between the two, and so may take another path. */
  private static boolean isFused(Kernel ptx, Operation operation) {
    Opcode opcode = Opcode.of(operation.opcode());
    PtxInstruction source = ptx.instructionAt(operation.ptxLine());
    return (opcode.is(Mnemonic.FFMA) || opcode.is(Mnemonic.DFMA) || opcode.is(Mnemonic.HFMA2))
        && source != null
        && (source.is("add") || source.is("sub") || source.is("mul"))
        && source.type(0).isFloat();
  }
}
