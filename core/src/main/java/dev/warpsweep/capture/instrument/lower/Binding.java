package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.isa.ptx.MemorySite;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Space;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Where one site of the machine code gets its addresses from.
 *
 * @param run the run of the {@link ControlFlow} that holds it
 * @param operation its instruction's index in the listing
 * @param ptx the PTX site that it carries out; null for a fixed place on the stack
 * @param predicated whether its instruction has a guard
 * @param byLeader whether it is an atomic on one address, which the last lane makes for the warp
 * @param offset the constant part of its instruction's address
 */
record Binding(
    int run,
    int operation,
    Site site,
    @Nullable MemorySite ptx,
    boolean predicated,
    boolean byLeader,
    long offset) {
  MemorySite source() {
    return Objects.requireNonNull(ptx);
  }

  /** Whether a lane may execute the instruction without having logged an address for it. */
  boolean isOptional() {
    return predicated || source().maySkipLanes();
  }

  /** Whether it is a further space of the generic access that another site belongs to. */
  boolean continues(Binding earlier) {
    return operation == earlier.operation && Objects.equals(ptx, earlier.ptx);
  }

  /** Whether its requests have the lane patterns that were logged. */
  boolean keepsPattern() {
    return !byLeader && source().space() != null && site.access() != Access.PREFETCH;
  }

  /** Adjacent PTX accesses may have been merged into one, which is aligned to its own width. */
  long address(long logged) {
    return site.space() == Space.TEXTURE ? logged : logged & -site.widthBytes();
  }
}
