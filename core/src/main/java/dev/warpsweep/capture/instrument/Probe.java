package dev.warpsweep.capture.instrument;

import dev.warpsweep.isa.ptx.PtxFunction;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.ptx.PtxVariable;
import dev.warpsweep.trace.SourceLine;

/** A place at which an instrumented kernel writes a record. The record's tag gives its number. */
sealed interface Probe {
  /** The start of the block that holds this instruction. */
  record Enter(PtxInstruction first) implements Probe {}

  /** One of an instruction's sites. */
  record Access(PtxInstruction instruction, int site) implements Probe {}

  /** A value that the lane's next access needs: a texture's handle, coordinates, or a stride. */
  record Value(PtxInstruction instruction, int slot) implements Probe {}

  /** One of the operands by which an instruction's lanes fall into groups. */
  record Group(PtxInstruction instruction, int ordinal) implements Probe {}

  /** A call has begun, and has this variable on the stack, at the address logged. */
  record Push(PtxFunction function, PtxVariable variable, boolean last) implements Probe {}

  /** A call ends, and so do that many variables. */
  record Pop(PtxFunction function, int variables) implements Probe {}

  /** A trap or a failed assertion. */
  record Stop(PtxInstruction instruction) implements Probe {}

  default SourceLine source() {
    if (this instanceof Enter enter) {
      return enter.first.source();
    } else if (this instanceof Access access) {
      return access.instruction.source();
    } else if (this instanceof Value value) {
      return value.instruction.source();
    } else if (this instanceof Group group) {
      return group.instruction.source();
    }
    return this instanceof Stop stop ? stop.instruction.source() : SourceLine.UNKNOWN;
  }
}
