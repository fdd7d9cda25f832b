package dev.warpsweep.capture.cpu;

import dev.warpsweep.capture.instrument.PtxProgram;
import dev.warpsweep.isa.ptx.PtxModule;
import dev.warpsweep.isa.ptx.PtxVariable;
import dev.warpsweep.isa.ptx.StateSpace;
import dev.warpsweep.trace.Generic;
import dev.warpsweep.trace.Space;
import dev.warpsweep.workload.Allocation;
import dev.warpsweep.workload.Fill;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The addresses and first contents of a module's functions and variables. */
final class Symbols {
  private static final int FUNCTION_SPACING = 16;

  private Symbols() {}

  /** A number that is not null and stands for a function. */
  static long addressOfFunction(PtxModule module, String name) {
    return FUNCTION_SPACING
        * module.function(name).map(f -> module.functions().indexOf(f) + 1L).orElse(0L);
  }

  /** Where a space shows among generic addresses. */
  static long window(@Nullable Space space) {
    if (space == Space.SHARED) {
      return Generic.SHARED_WINDOW;
    }
    return space == Space.LOCAL
        ? Generic.LOCAL_WINDOW
        : space == Space.CONSTANT ? Generic.CONSTANT_WINDOW : 0;
  }

  /** The start of a variable's initial value, with its pointers filled in. */
  static byte[] initialBytes(PtxProgram program, PtxVariable variable) {
    byte[] bytes = variable.initialiser().bytes().clone();
    for (PtxVariable.Pointer pointer : variable.initialiser().pointers()) {
      long address = addressOf(program, pointer) + pointer.addend();
      for (int i = 0; i < pointer.bytes(); i++) {
        bytes[pointer.offset() + i] = (byte) (address >>> Byte.SIZE * (pointer.firstByte() + i));
      }
    }
    return bytes;
  }

  /** The buffers that initial values point to. */
  static BitSet pointedTo(PtxProgram program) {
    BitSet targets = new BitSet();
    for (List<Allocation> some :
        List.of(program.variant().buffers(), program.variant().constants())) {
      for (Allocation allocation : some) {
        if (allocation.fill() instanceof Fill.Pointers pointers) {
          pointers.targets().forEach(target -> targets.set(Targets.ofBuffer(target.buffer())));
        }
      }
    }
    for (PtxVariable variable : program.module().variables()) {
      for (PtxVariable.Pointer pointer : variable.initialiser().pointers()) {
        program
            .module()
            .variable(pointer.symbol())
            .filter(program.globals()::contains)
            .map(global -> program.buffers().indexOf(program.bufferOf(global)))
            .ifPresent(buffer -> targets.set(Targets.ofBuffer(buffer)));
      }
    }
    return targets;
  }

  private static long addressOf(PtxProgram program, PtxVariable.Pointer pointer) {
    PtxVariable variable = program.module().variable(pointer.symbol()).orElse(null);
    if (variable == null) {
      return addressOfFunction(program.module(), pointer.symbol());
    }
    if (variable.space() == StateSpace.CONST) {
      long offset = program.kernels().get(0).layout().offsetOf(variable);
      return offset + (pointer.generic() ? Generic.CONSTANT_WINDOW : 0);
    }
    return program.globals().contains(variable) ? program.bufferOf(variable).base() : 0;
  }
}
