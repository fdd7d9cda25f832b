package dev.warpsweep.isa.ptx;

import dev.warpsweep.isa.MangledName;
import java.util.List;

/**
 * A declared variable or parameter.
 *
 * @param bytes 0 for an array of open size, as dynamic shared memory is
 * @param line its line in {@link PtxModule#text}, which tells apart variables of one name
 */
public record PtxVariable(
    String name,
    StateSpace space,
    PtxType type,
    long bytes,
    int alignment,
    boolean external,
    boolean managed,
    Initialiser initialiser,
    int line) {

  /**
   * The scratch of cooperative groups, in the shared memory that the driver keeps for each block.
   * PTX gives its address by a special register of this name, and declares it nowhere.
   */
  public static final PtxVariable RESERVED_SHARED =
      new PtxVariable(
          "%reserved_smem_offset_1",
          StateSpace.SHARED,
          PtxType.B8,
          288,
          16,
          false,
          false,
          Initialiser.NONE,
          Integer.MAX_VALUE);

  /** The first bytes of a variable, and the addresses to write over them. The rest is zero. */
  public record Initialiser(byte[] bytes, List<Pointer> pointers) {
    static final Initialiser NONE = new Initialiser(new byte[0], List.of());
  }

  /**
   * At {@code offset}: {@code bytes} bytes, from byte {@code firstByte} on, of the address of a
   * module's variable or function plus {@code addend}.
   */
  public record Pointer(
      int offset, int bytes, int firstByte, String symbol, long addend, boolean generic) {}

  /** The name in the CUDA source. */
  public String sourceName() {
    return equals(RESERVED_SHARED) ? "reserved" : MangledName.ofVariable(name);
  }

  public boolean isDynamicShared() {
    return space == StateSpace.SHARED && (external || bytes == 0);
  }
}
