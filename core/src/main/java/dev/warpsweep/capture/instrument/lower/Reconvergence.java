package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.slice.SlicedKernel;
import dev.warpsweep.capture.execute.slice.Stretch;
import dev.warpsweep.capture.execute.state.WarpLanes;
import dev.warpsweep.isa.sass.Mnemonic;
import dev.warpsweep.isa.sass.Opcode;
import dev.warpsweep.isa.sass.Operation;
import dev.warpsweep.isa.sass.SassOperand;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The instructions of each run that say which lanes will wait for one another at a {@code BSYNC}.
 */
final class Reconvergence {
  /** For each of the hardware's convergence barriers, its register among the kernel's variables. */
  private final Map<Integer, Integer> registers = new HashMap<>();

  private final List<List<Change>> byRun = new ArrayList<>();
  private final int variables;

  private enum Effect {
    /** {@code BSSY}: the active lanes are the members. */
    JOIN,
    /**
     * {@code BREAK}: all active lanes stop being members, or those on one side of the run's branch.
     */
    ALL_LEAVE,
    TAKING_LEAVE,
    STAYING_LEAVE
  }

  private record Change(int register, Effect effect) {}

  Reconvergence(SlicedKernel kernel, MachineFlow machine) {
    variables = kernel.variables.all().size();
    for (Stretch stretch : kernel.stretches) {
      if (stretch.convergence >= 0) {
        registers.put(
            machine.operations(stretch.run).get(0).typedOperands().get(0).number(),
            stretch.convergence);
      }
    }
    for (int run = 0; run < machine.runs(); run++) {
      List<Operation> operations = machine.operations(run);
      List<Change> changes = new ArrayList<>();
      for (int at = 0; at < operations.size(); at++) {
        read(operations.subList(at, operations.size())).ifPresent(changes::add);
      }
      byRun.add(changes);
    }
  }

  /** A warp that has only the registers of the convergence barriers. */
  WarpLanes newWarp(int lanes) {
    WarpLanes warp = new WarpLanes(new int[variables][]);
    registers.values().forEach(register -> warp.rows[register] = new int[Lanes.COUNT]);
    warp.alive = lanes;
    warp.active = lanes;
    return warp;
  }

  /** The active lanes execute a run, and some of them take the branch at its end. */
  void apply(int run, WarpLanes warp, int taking) {
    for (Change change : byRun.get(run)) {
      int[] members = warp.rows[change.register];
      int leaving =
          switch (change.effect) {
            case JOIN -> 0;
            case ALL_LEAVE -> warp.active;
            case TAKING_LEAVE -> taking;
            case STAYING_LEAVE -> warp.active & ~taking;
          };
      if (change.effect == Effect.JOIN) {
        Lanes.copy(Lanes.filledWith(warp.active), members, warp.active);
      }
      Arrays.setAll(members, lane -> members[lane] & ~leaving);
    }
  }

  /** What the first of a run's remaining operations changes. */
  private Optional<Change> read(List<Operation> rest) {
    Operation operation = rest.get(0);
    Opcode opcode = Opcode.of(operation.opcode());
    if (!opcode.is(Mnemonic.BSSY) && !opcode.is(Mnemonic.BREAK) && !opcode.is(Mnemonic.BMOV)) {
      return Optional.empty();
    }
    SassOperand first = operation.typedOperands().get(0);
    boolean namesBarrier = first.kind() == SassOperand.Kind.CONVERGENCE_BARRIER;
    if (opcode.is(Mnemonic.BMOV)) {
      NotLowerable.unless(!namesBarrier, "it keeps convergence barriers in registers");
      return Optional.empty();
    }
    String unknown = "the log does not tell which lanes wait for one another";
    NotLowerable.unless(namesBarrier, unknown);
    Effect effect = opcode.is(Mnemonic.BSSY) ? Effect.JOIN : Effect.ALL_LEAVE;
    if (operation.predicated()) {
      // A BREAK's lanes are known if its predicate is also that of the branch.
      String predicate = operation.guard().replace("!", "");
      Operation branch = rest.get(rest.size() - 1);
      NotLowerable.unless(
          opcode.is(Mnemonic.BREAK)
              && Opcode.of(branch.opcode()).branches()
              && branch.guard().replace("!", "").equals(predicate)
              && branch.typedOperands().stream().noneMatch(SassOperand::isPredicate)
              && rest.stream().noneMatch(between -> between.operands().contains(predicate)),
          unknown);
      effect =
          branch.guard().equals(operation.guard()) ? Effect.TAKING_LEAVE : Effect.STAYING_LEAVE;
    }
    Integer register = registers.get(first.number());
    return register == null ? Optional.empty() : Optional.of(new Change(register, effect));
  }
}
