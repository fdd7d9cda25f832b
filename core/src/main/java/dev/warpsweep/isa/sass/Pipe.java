package dev.warpsweep.isa.sass;

/** What an instruction can occupy behind a warp scheduler. */
public enum Pipe {
  /** Only its issue slot. */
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
}
