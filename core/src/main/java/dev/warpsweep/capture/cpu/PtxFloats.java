package dev.warpsweep.capture.cpu;

import dev.warpsweep.isa.FloatFormat;
import dev.warpsweep.isa.Rounding;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.ptx.PtxType;

/** The formats and rounding modes that PTX names. */
final class PtxFloats {
  private PtxFloats() {}

  static FloatFormat format(PtxType type) {
    return switch (type.element()) {
      case F16 -> FloatFormat.F16;
      case BF16 -> FloatFormat.BF16;
      case TF32 -> FloatFormat.TF32;
      case E4M3 -> FloatFormat.E4M3;
      case E5M2 -> FloatFormat.E5M2;
      case F64 -> FloatFormat.F64;
      default -> FloatFormat.F32;
    };
  }

  static Rounding rounding(PtxInstruction at) {
    if (at.has("rz") || at.has("rzi")) {
      return Rounding.TOWARD_ZERO;
    } else if (at.has("rm") || at.has("rmi")) {
      return Rounding.DOWN;
    } else if (at.has("rp") || at.has("rpi")) {
      return Rounding.UP;
    }
    return at.has("rna") ? Rounding.NEAREST_AWAY : Rounding.NEAREST_EVEN;
  }
}
