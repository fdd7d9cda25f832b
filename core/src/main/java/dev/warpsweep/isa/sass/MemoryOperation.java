package dev.warpsweep.isa.sass;

import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Space;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a machine instruction does to memory, read from its opcode.
 *
 * @param space null for a generic address
 */
public record MemoryOperation(@Nullable Space space, Access access, int widthBytes) {
  private static final Pattern INDEXED_CONSTANT = Pattern.compile(".*c\\[0x[03]]\\[U?R\\d.*");

  /** Empty for an instruction with no address of its own, as is a constant at a fixed address. */
  public static Optional<MemoryOperation> of(Operation operation) {
    return Opcode.of(operation.opcode())
        .memory()
        .filter(memory -> !operation.neverRuns())
        .filter(
            memory ->
                memory.space() != Space.CONSTANT
                    || INDEXED_CONSTANT.matcher(operation.operands()).matches());
  }
}
