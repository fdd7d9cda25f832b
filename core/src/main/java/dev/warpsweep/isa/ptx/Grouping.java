package dev.warpsweep.isa.ptx;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * An operand by which the lanes of a warp fall into groups that the hardware serves in turn: the
 * members that a shuffle, vote or reduction names, or the value that {@code match.any} compares.
 *
 * @param index its number in the kernel
 */
public record Grouping(int index, PtxInstruction instruction, Operand.Register operand, Kind kind) {
  private static final Set<String> COLLECTIVES = Set.of("shfl", "vote", "match", "redux");

  /** What the operand is to its instruction. */
  public enum Kind {
    MEMBERS,
    VALUE
  }

  /** Leaves out members that are plainly the same in all lanes, as nearly all are. */
  static List<Grouping> find(List<PtxFunction> functions) {
    List<Grouping> found = new ArrayList<>();
    for (PtxFunction function : functions) {
      Set<Operand> varying = new HashSet<>(function.parameters());
      function.instructions().stream()
          .filter(at -> !givesAllLanesTheSame(at))
          .forEach(at -> varying.addAll(at.written()));
      for (PtxInstruction at : function.instructions()) {
        if (at.has("sync")
            && (COLLECTIVES.contains(at.opcode()) || at.has("warp"))
            && at.operand(Math.max(0, at.operands().size() - 1)) instanceof Operand.Register members
            && varying.contains(members)) {
          found.add(new Grouping(found.size(), at, members, Kind.MEMBERS));
        }
        if (at.is("match") && at.has("any") && at.operand(1) instanceof Operand.Register value) {
          found.add(new Grouping(found.size(), at, value, Kind.VALUE));
        }
      }
    }
    return List.copyOf(found);
  }

  private static boolean givesAllLanesTheSame(PtxInstruction at) {
    return at.is("activemask") || (at.is("mov") && at.operand(1) instanceof Operand.Immediate);
  }
}
