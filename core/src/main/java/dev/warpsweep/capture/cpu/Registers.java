package dev.warpsweep.capture.cpu;

import com.carrotsearch.hppc.IntArrayList;
import dev.warpsweep.isa.ptx.PtxFunction;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Numbers all values of a kernel: the registers of its functions, the words of their parameters,
 * temporaries, and the fixed values that no instruction writes.
 */
final class Registers {
  static final int NONE = -1;

  /** A value that is set before a block starts. */
  sealed interface Fixed {}

  /** A number. */
  record Literal(long value) implements Fixed {}

  /** An address that leads to one of {@link Targets}. */
  record Pointer(long address, int target) implements Fixed {}

  /** Bytes of the entry's parameters, by their offset in the constant space. */
  record Parameter(long offset, Width width) implements Fixed {}

  /** A special register. */
  record Special(String name) implements Fixed {}

  private final IntArrayList bits = new IntArrayList();
  private final List<@Nullable Fixed> fixed = new ArrayList<>();
  private final Map<Fixed, Integer> byFixed = new HashMap<>();
  private final List<@Nullable PtxFunction> owners = new ArrayList<>();

  /** A new register, of which each call of {@code owner} has its own. */
  int add(@Nullable PtxFunction owner, int width) {
    bits.add(Math.min(width, Long.SIZE));
    fixed.add(null);
    owners.add(owner);
    return bits.size() - 1;
  }

  int of(Fixed value) {
    return byFixed.computeIfAbsent(
        value,
        unused -> {
          int register = add(null, Long.SIZE);
          fixed.set(register, value);
          return register;
        });
  }

  int literal(long value) {
    return of(new Literal(value));
  }

  int count() {
    return bits.size();
  }

  int bits(int register) {
    return bits.get(register);
  }

  @Nullable Fixed fixed(int register) {
    return fixed.get(register);
  }

  @Nullable PtxFunction owner(int register) {
    return owners.get(register);
  }
}
