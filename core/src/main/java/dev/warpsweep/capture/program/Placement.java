package dev.warpsweep.capture.program;

import dev.warpsweep.trace.Buffer;
import dev.warpsweep.workload.Allocation;
import dev.warpsweep.workload.ElementType;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A buffer of the trace, where kernels see it, and what it holds before the first launch.
 *
 * @param index its place in the manifest
 * @param address for a texture or surface, its object
 * @param image null unless it is a texture or surface
 * @param type of its elements, or of the channels of its texels
 */
public record Placement(
    Buffer buffer,
    int index,
    long address,
    Contents contents,
    Allocation.@Nullable Image image,
    ElementType type) {

  /** Gives any part of a buffer's bytes. */
  public interface Contents {
    /** Fills {@code out}, which holds zeros, with the bytes from {@code offset} on. */
    void read(long offset, ByteBuffer out);
  }

  /** The buffer with the address that kernels use as its base. */
  public Buffer asSeenByKernel() {
    return new Buffer(buffer.name(), address, buffer.bytes(), buffer.memory(), buffer.texture());
  }
}
