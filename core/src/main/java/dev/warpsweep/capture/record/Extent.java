package dev.warpsweep.capture.record;

import dev.warpsweep.trace.Buffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One allocation of a recorded process, at its real address.
 *
 * @param memory null for pageable memory, which kernels cannot reach
 */
record Extent(Buffer.@Nullable Memory memory, long start, long bytes) {
  /** No process has addresses from here on. */
  static final long END_OF_ADDRESSES = 1L << 47;

  private static final List<Buffer.Memory> MEMORIES =
      List.of(Buffer.Memory.DEVICE, Buffer.Memory.MANAGED, Buffer.Memory.MAPPED);

  static Extent read(Frame frame) {
    long kind = frame.number();
    long start = frame.number();
    long bytes = frame.number();
    boolean reachable =
        kind > 0
            && kind <= MEMORIES.size()
            && start > 0
            && bytes > 0
            && bytes <= END_OF_ADDRESSES - start;
    return new Extent(reachable ? MEMORIES.get((int) kind - 1) : null, start, bytes);
  }

  boolean holds(long address) {
    return memory != null && Long.compareUnsigned(address - start, bytes) < 0;
  }

  boolean isOnGpu() {
    return memory != null && memory != Buffer.Memory.MAPPED;
  }
}
