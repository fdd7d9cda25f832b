package dev.warpsweep.capture.cpu;

import dev.warpsweep.trace.Space;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The smallest unit that a slice keeps or drops. An instruction becomes one or more.
 *
 * @param guard the predicate register of the lanes that take part, or {@link Registers#NONE}
 * @param touch null unless it moves data to or from memory
 * @param essential whether it runs even if nothing reads what it writes
 * @param op throws if the instruction cannot be executed, which matters only if it is kept
 */
record Step(
    int[] writes,
    int[] reads,
    int guard,
    @Nullable Touch touch,
    boolean essential,
    Supplier<Op> op) {

  /**
   * Data that moves through memory.
   *
   * @param space null for a generic address
   * @param address the register of the address, or of a texture's handle
   * @param stored the registers whose values are written, if it writes
   */
  record Touch(@Nullable Space space, int address, boolean reads, boolean writes, int[] stored) {}
}
