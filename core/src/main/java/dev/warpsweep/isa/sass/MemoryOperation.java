package dev.warpsweep.isa.sass;

import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Space;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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
    boolean constant = Set.of("LDC", "ULDC", "LDCU").contains(operation.mnemonic());
    return operation.neverRuns()
            || (constant && !INDEXED_CONSTANT.matcher(operation.operands()).matches())
        ? Optional.empty()
        : of(operation.opcode());
  }

  public static Optional<MemoryOperation> of(String opcode) {
    List<String> parts = List.of(opcode.split("\\."));
    int width = widthBytes(parts);
    return Optional.ofNullable(
        switch (parts.get(0)) {
          case "LDG" -> new MemoryOperation(Space.GLOBAL, Access.LOAD, width);
          case "STG" -> new MemoryOperation(Space.GLOBAL, Access.STORE, width);
          case "ATOMG" -> new MemoryOperation(Space.GLOBAL, Access.ATOMIC, width);
          case "REDG" -> new MemoryOperation(Space.GLOBAL, Access.REDUCTION, width);
          case "RED" -> new MemoryOperation(Space.GLOBAL, Access.REDUCTION, width);
          case "LDGSTS" -> new MemoryOperation(Space.GLOBAL, Access.ASYNC_LOAD, width);
          case "LDS" -> new MemoryOperation(Space.SHARED, Access.LOAD, width);
          case "STS" -> new MemoryOperation(Space.SHARED, Access.STORE, width);
          case "ATOMS" -> new MemoryOperation(Space.SHARED, Access.ATOMIC, width);
          case "LDSM" -> new MemoryOperation(Space.SHARED, Access.MATRIX_LOAD, 16);
          case "STSM" -> new MemoryOperation(Space.SHARED, Access.MATRIX_STORE, 16);
          case "LDL" -> new MemoryOperation(Space.LOCAL, Access.LOAD, width);
          case "STL" -> new MemoryOperation(Space.LOCAL, Access.STORE, width);
          case "LD" -> new MemoryOperation(null, Access.LOAD, width);
          case "ST" -> new MemoryOperation(null, Access.STORE, width);
          case "ATOM" -> new MemoryOperation(null, Access.ATOMIC, width);
          case "LDC", "ULDC", "LDCU" -> new MemoryOperation(Space.CONSTANT, Access.LOAD, width);
          case "TEX", "TLD", "TLD4", "TXD", "SULD" ->
              new MemoryOperation(Space.TEXTURE, Access.LOAD, width);
          case "SUST" -> new MemoryOperation(Space.TEXTURE, Access.STORE, width);
          case "SURED", "SUATOM" -> new MemoryOperation(Space.TEXTURE, Access.REDUCTION, width);
          case "CCTL" ->
              opcode.contains(".PF") ? new MemoryOperation(Space.GLOBAL, Access.PREFETCH, 4) : null;
          default -> null;
        });
  }

  private static int widthBytes(List<String> modifiers) {
    for (String modifier : modifiers) {
      int bytes =
          switch (modifier) {
            case "U8", "S8" -> 1;
            case "U16", "S16" -> 2;
            case "64", "U64", "S64", "F64", "F32x2", "F16x4", "BF16x4" -> 8;
            case "128", "F32x4", "F16x8", "BF16x8" -> 16;
            case "256" -> 32;
            default -> 0;
          };
      if (bytes > 0) {
        return bytes;
      }
    }
    return 4;
  }
}
