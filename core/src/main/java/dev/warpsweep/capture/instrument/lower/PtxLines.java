package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.isa.ptx.BasicBlock;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.trace.SourceLine;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Looks up what stands on the PTX lines that label machine code. */
final class PtxLines {
  private final Kernel kernel;
  private final TreeMap<Integer, PtxInstruction> instructions = new TreeMap<>();

  PtxLines(Kernel kernel) {
    this.kernel = kernel;
    kernel.blocks().stream()
        .flatMap(block -> block.instructions().stream())
        .forEach(instruction -> instructions.put(instruction.line(), instruction));
  }

  @Nullable PtxInstruction instruction(int line) {
    return instructions.get(line);
  }

  /** The PTX block of the instruction on a line, or -1. */
  int block(int line) {
    BasicBlock block = kernel.blockAt(line);
    return block == null ? -1 : block.index();
  }

  /** A function's prologue carries its header's line, and counts as its first instruction. */
  SourceLine source(int line) {
    Map.Entry<Integer, PtxInstruction> next = instructions.ceilingEntry(line);
    return next == null ? SourceLine.UNKNOWN : next.getValue().source();
  }
}
