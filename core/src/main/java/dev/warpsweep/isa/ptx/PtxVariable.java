package dev.warpsweep.isa.ptx;

import dev.warpsweep.isa.MangledName;
import java.util.List;

/**
 * A declared variable or parameter.
 *
 * @param bytes 0 for an array of open size, as dynamic shared memory is
 * @param pointsTo the variables and functions whose addresses its initial value holds
 * @param line its line in {@link PtxModule#text}, which tells apart variables of one name
 */
public record PtxVariable(
    String name,
    StateSpace space,
    PtxType type,
    long bytes,
    int alignment,
    boolean external,
    List<String> pointsTo,
    int line) {

  /**
   * The scratch of cooperative groups, in the shared memory that the driver keeps for each block.
   * PTX gives its address by a special register of this name, and declares it nowhere.
   */
  public static final PtxVariable RESERVED_SHARED =
      new PtxVariable(
          "%reserved_smem_offset_1",
          StateSpace.SHARED, PtxType.B8, 288, 16, false, List.of(), Integer.MAX_VALUE);

  /** The name in the CUDA source. */
  public String sourceName() {
    return equals(RESERVED_SHARED) ? "reserved" : MangledName.ofVariable(name);
  }

  public boolean isDynamicShared() {
    return space == StateSpace.SHARED && (external || bytes == 0);
  }
}
