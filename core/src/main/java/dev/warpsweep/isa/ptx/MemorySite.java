package dev.warpsweep.isa.ptx;

import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Space;
import dev.warpsweep.trace.Texture;
import org.jspecify.annotations.Nullable;

/**
 * One place in the PTX that touches memory. A {@code cp.async} is two sites in a row: the global
 * read, then the shared write. A texture or surface logs {@link Texture#pack} values.
 *
 * @param index its number in the kernel, rising with the text of each function
 * @param space null where the address is generic
 * @param widthBytes what each lane moves
 */
public record MemorySite(
    int index,
    PtxInstruction instruction,
    int block,
    @Nullable Space space,
    Access access,
    int widthBytes,
    Operand.Address address) {

  /** The lanes that give an address when active: for {@code ldmatrix}, eight to a matrix. */
  public int lanes() {
    if (access != Access.MATRIX_LOAD && access != Access.MATRIX_STORE) {
      return -1;
    }
    return instruction.has("x1") ? 0xff : instruction.has("x2") ? 0xffff : -1;
  }

  /**
   * For the read of a {@code cp.async} that may skip its source: the number of bytes to read, or a
   * predicate that is true to read none. Lanes that read nothing are not logged.
   */
  public @Nullable Operand sourceSize() {
    int plainOperands = instruction.has("L2::cache_hint") ? 4 : 3;
    return access == Access.ASYNC_LOAD && instruction.operands().size() > plainOperands
        ? instruction.operand(3)
        : null;
  }

  /** Whether a lane that executes the instruction may give no address. */
  public boolean maySkipLanes() {
    return lanes() != -1 || sourceSize() != null || access == Access.PREFETCH;
  }

  public boolean isSurface() {
    return space == Space.TEXTURE && instruction.opcode().startsWith("su");
  }
}
