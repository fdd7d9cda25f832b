package dev.warpsweep.capture.instrument;

import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.trace.SourceLine;

/** A place at which an instrumented kernel writes a record. The record's tag gives its number. */
sealed interface Probe {
  /** The start of the block that holds this instruction. */
  record Enter(PtxInstruction first) implements Probe {}

  /** One of an instruction's sites. */
  record Access(PtxInstruction instruction, int site) implements Probe {}

  /** A value that the lane's next access needs: a texture's handle or coordinates. */
  record Value(PtxInstruction instruction, int slot) implements Probe {}

  /** A trap or a failed assertion. */
  record Stop(PtxInstruction instruction) implements Probe {}

  default SourceLine source() {
    if (this instanceof Enter enter) {
      return enter.first.source();
    } else if (this instanceof Access access) {
      return access.instruction.source();
    } else if (this instanceof Value value) {
      return value.instruction.source();
    }
    return this instanceof Stop stop ? stop.instruction.source() : SourceLine.UNKNOWN;
  }
}
