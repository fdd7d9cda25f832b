package dev.warpsweep.model.program;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.arch.Key;
import dev.warpsweep.trace.LanePattern;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The arithmetic pipes behind each warp scheduler, and what instructions ask of them. */
public enum Pipe {
  /** Instructions that take only their issue slot. */
  NONE,
  ALU,
  FMA,
  /** The half of the FMA lanes that can also multiply integers. */
  FMA_HEAVY,
  FP64,
  SPECIAL,
  TENSOR,
  /** The uniform datapath, which works out one value for a whole warp. */
  UNIFORM,
  /** The banks of the register file, which are no pipes but hold up issue in the same way. */
  EVEN_REGISTERS,
  ODD_REGISTERS;

  public static final int COUNT = values().length;
  private static final Pattern SHAPE =
      Pattern.compile("\\.(16|8)(8)(\\d+)\\b|\\.(16|8)x(8)x(\\d+)");

  static String mnemonic(String opcode) {
    return opcode.split("\\.")[0];
  }

  static boolean isWide(String opcode) {
    return opcode.startsWith("IMAD.WIDE") || opcode.startsWith("IMAD.HI");
  }

  public static Pipe of(String opcode) {
    return switch (mnemonic(opcode)) {
      case "FFMA", "FADD", "FMUL", "FFMA32I", "FADD32I", "FMUL32I", "FSWZADD" -> FMA;
      case "HFMA2", "HADD2", "HMUL2" -> FMA;
      case "IMAD", "IMUL", "IDP", "VIADD" -> FMA_HEAVY;
      case "IADD3",
          "IADD",
          "LOP3",
          "SHF",
          "LEA",
          "ISETP",
          "FSETP",
          "SEL",
          "FSEL",
          "MOV",
          "PRMT",
          "PLOP3",
          "IMNMX",
          "VIMNMX",
          "VIMNMX3",
          "VIADDMNMX",
          "FMNMX",
          "IABS",
          "SGXT",
          "BMSK",
          "I2FP",
          "F2FP",
          "FSET",
          "CS2R",
          "P2R",
          "R2P",
          "VOTE",
          "VABSDIFF",
          "VABSDIFF4",
          "HSETP2",
          "HMNMX2" ->
          ALU;
      case "DFMA", "DADD", "DMUL", "DSETP", "DMMA" -> FP64;
      case "MUFU", "I2F", "F2I", "F2F", "FRND", "POPC", "FLO", "BREV", "FCHK" -> SPECIAL;
      case "HMMA", "IMMA", "BMMA", "QMMA" -> TENSOR;
      case "R2UR", "VOTEU" -> UNIFORM;
      default -> opcode.startsWith("U") ? UNIFORM : NONE;
    };
  }

  /** The cycles for which an instruction holds one scheduler's pipe. */
  double cycles(String opcode, Architecture gpu) {
    double lanes = (double) LanePattern.LANES * gpu.whole(Key.SM_SCHEDULERS);
    return switch (this) {
      case NONE, EVEN_REGISTERS, ODD_REGISTERS -> 0;
      case UNIFORM -> 2;
      case ALU -> lanes / gpu.real(Key.SM_INT_LANES);
      case FMA -> lanes / gpu.real(Key.SM_FP32_LANES);
      case FMA_HEAVY -> lanes * (isWide(opcode) ? 2 : 1) / gpu.real(Key.SM_INT_LANES);
      case FP64 -> lanes * Math.max(1, matrixFmas(opcode) / 64.0) / gpu.real(Key.SM_FP64_LANES);
      case SPECIAL -> lanes / gpu.real(Key.SM_SPECIAL_LANES);
      case TENSOR -> {
        double relativeBits = opcode.contains("TF32") ? 2 : opcode.startsWith("HMMA") ? 1 : 0.5;
        yield matrixFmas(opcode)
            * relativeBits
            * gpu.whole(Key.SM_SCHEDULERS)
            / gpu.real(Key.SM_TENSOR_FMAS);
      }
    };
  }

  /** Floating-point operations for each active lane. */
  static int flops(String opcode) {
    return switch (mnemonic(opcode)) {
      case "FADD", "FMUL", "DADD", "DMUL", "FADD32I", "FMUL32I" -> 1;
      case "FFMA", "DFMA", "FFMA32I", "HADD2", "HMUL2" -> 2;
      case "HFMA2" -> opcode.contains(".MMA") ? 0 : 4; // With .MMA it mostly loads a constant.
      case "HMMA", "DMMA", "QMMA" -> 2 * matrixFmas(opcode) / LanePattern.LANES;
      default -> 0;
    };
  }

  /** From a shape such as the 16816 of {@code HMMA.16816.F32}; 0 if there is none. */
  private static int matrixFmas(String opcode) {
    Matcher shape = SHAPE.matcher(opcode);
    if (!shape.find()) {
      return 0;
    }
    int first = shape.group(1) != null ? 1 : 4;
    return IntStream.range(first, first + 3)
        .map(at -> Integer.parseInt(shape.group(at)))
        .reduce(1, (a, b) -> a * b);
  }
}
