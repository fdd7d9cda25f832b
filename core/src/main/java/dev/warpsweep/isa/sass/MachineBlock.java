package dev.warpsweep.isa.sass;

import java.util.List;

/**
 * A basic block of machine code.
 *
 * @param successors where its lanes may go within the function; after a call, where they come back
 * @param callees the first blocks of the functions that its last operation may call, in order
 * @param function the first block of its function
 */
public record MachineBlock(
    List<Operation> operations, int[] successors, int[] callees, Ending ending, int function) {

  /** Whether lanes may leave the function at the block's end. */
  public enum Ending {
    CONTINUES,
    RETURNS,
    EXITS
  }
}
