package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.isa.ptx.MemorySite;
import dev.warpsweep.trace.Site;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where one machine site gets its addresses from.
 *
 * @param operation its place in its machine block
 * @param ptx the PTX site that it carries out; null for a spill
 * @param piece which part of that site's data it moves, where the assembler cut the access up
 * @param copy how many of the block's sites before it are of the same PTX site and piece
 * @param copies how many there are in all: the block may hold several unrolled iterations
 * @param offset bytes from the PTX address, or for a spill from the start of the frame; for a tile,
 *     the number of its units that the instruction moves
 */
record Binding(
    int operation,
    Site site,
    @Nullable MemorySite ptx,
    Form form,
    boolean predicated,
    int piece,
    int copy,
    int copies,
    long offset) {

  enum Form {
    /** The PTX addresses plus the offset. */
    SHIFTED,
    /** Adjacent PTX accesses merged into a wider one, which must be aligned to its width. */
    MERGED,
    /** An atomic on one address, which the first lane issues for the warp. */
    LEADER,
    /** One piece of a {@code wmma} tile. */
    TILE,
    SPILL
  }

  Binding numbered(int newCopy, int newCopies) {
    return new Binding(operation, site, ptx, form, predicated, piece, newCopy, newCopies, offset);
  }

  /** What the copies of one access have in common. */
  List<Object> kind() {
    return List.of(ptx == null ? -1 : ptx.index(), site.space(), site.access(), piece);
  }

  MemorySite source() {
    return Objects.requireNonNull(ptx);
  }

  /** Whether each request keeps the lane pattern that was logged for it. */
  boolean keepsPattern() {
    return (form == Form.SHIFTED || form == Form.MERGED) && source().space() != null;
  }

  long address(long ptxAddress) {
    return form == Form.MERGED ? ptxAddress & -site.widthBytes() : ptxAddress + offset;
  }

  /** Whether its PTX instruction has a guard of its own, as Triton's do. */
  boolean isGuarded() {
    return source().instruction().guard() != null;
  }
}
