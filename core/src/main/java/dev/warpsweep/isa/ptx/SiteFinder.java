package dev.warpsweep.isa.ptx;

import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Space;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the memory sites of a kernel, and refuses what touches memory in an unknown way. */
final class SiteFinder {
  private static final int MATRIX_ROW_BYTES = 16;

  private final List<MemorySite> sites = new ArrayList<>();
  private final Set<Operand> fixedAddresses;

  private SiteFinder(PtxFunction entry) {
    fixedAddresses = fixedAddresses(entry);
  }

  static List<MemorySite> find(List<BasicBlock> blocks) {
    SiteFinder finder = new SiteFinder(blocks.get(0).function());
    for (BasicBlock block : blocks) {
      for (PtxInstruction instruction : block.instructions()) {
        Unsupported.check(instruction);
        finder.visit(instruction, block);
      }
    }
    return List.copyOf(finder.sites);
  }

  private void visit(PtxInstruction at, BasicBlock block) {
    switch (at.opcode()) {
      case "ld", "ldu" -> {
        if (at.space() != StateSpace.PARAM || isIndexedParameter(at, block)) {
          add(at, block, spaceOf(at), Access.LOAD, valueBytes(at), 1);
        }
      }
      case "st" -> {
        if (at.space() != StateSpace.PARAM) {
          add(at, block, spaceOf(at), Access.STORE, valueBytes(at), 0);
        }
      }
      case "atom" -> add(at, block, spaceOf(at), Access.ATOMIC, valueBytes(at), 1);
      case "red" -> add(at, block, spaceOf(at), Access.REDUCTION, valueBytes(at), 0);
      case "prefetch", "prefetchu" -> add(at, block, spaceOf(at), Access.PREFETCH, 1, 0);
      case "ldmatrix" -> add(at, block, spaceOf(at), Access.MATRIX_LOAD, MATRIX_ROW_BYTES, 1);
      case "stmatrix" -> add(at, block, spaceOf(at), Access.MATRIX_STORE, MATRIX_ROW_BYTES, 0);
      case "tex", "tld4", "suld" -> add(at, block, Space.TEXTURE, Access.LOAD, valueBytes(at), 1);
      case "sust" -> add(at, block, Space.TEXTURE, Access.STORE, valueBytes(at), 0);
      case "sured" -> add(at, block, Space.TEXTURE, Access.REDUCTION, valueBytes(at), 0);
      // How a wmma tile falls into accesses shows only in the machine code.
      case "txq", "suq", "wmma" -> {}
      default -> {
        if (at.is("cp") && at.has("global")) {
          add(at, block, Space.GLOBAL, Access.ASYNC_LOAD, copiedBytes(at), 1);
          add(at, block, Space.SHARED, Access.ASYNC_STORE, copiedBytes(at), 0);
        } else if (at.operands().stream().anyMatch(Operand.Address.class::isInstance)) {
          throw at.error("touches memory in a way that is not supported");
        }
      }
    }
  }

  private void add(
      PtxInstruction at,
      BasicBlock block,
      @Nullable Space space,
      Access access,
      int bytes,
      int operand) {
    sites.add(
        new MemorySite(sites.size(), at, block.index(), space, access, bytes, at.address(operand)));
  }

  private boolean isIndexedParameter(PtxInstruction load, BasicBlock block) {
    Operand base = load.address(1).base();
    return block.function().isEntry()
        && base instanceof Operand.Register
        && !fixedAddresses.contains(base);
  }

  /** The registers that only ever hold a symbol's address plus a constant. */
  private static Set<Operand> fixedAddresses(PtxFunction entry) {
    int[] writes = new int[entry.registers().size()];
    entry
        .instructions()
        .forEach(at -> at.written().forEach(register -> writes[register.index()]++));
    Set<Operand> fixed = new HashSet<>();
    for (PtxInstruction at : entry.instructions()) {
      if ((at.is("mov") || at.is("add"))
          && at.operand(0) instanceof Operand.Register result
          && writes[result.index()] == 1
          && fixed.containsAll(at.read())
          && at.operands().stream().noneMatch(Operand.Special.class::isInstance)) {
        fixed.add(result);
      }
    }
    return fixed;
  }

  private static int valueBytes(PtxInstruction at) {
    return at.type(0).bytes() * at.vectorLength();
  }

  private static int copiedBytes(PtxInstruction copy) {
    if (copy.operand(2) instanceof Operand.Immediate size
        && List.of(4L, 8L, 16L).contains(size.bits())) {
      return (int) size.bits();
    }
    throw copy.error("copies " + copy.operand(2) + " bytes, expected 4, 8 or 16");
  }

  private static @Nullable Space spaceOf(PtxInstruction at) {
    StateSpace space = at.space();
    return space == null ? null : Layout.spaceOf(space);
  }
}
