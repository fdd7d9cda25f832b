package dev.warpsweep.capture.execute.memory;

import dev.warpsweep.trace.Generic;
import java.util.Arrays;

/** The shared memory of one resident block. What is read before it is written is zero. */
public final class SharedMemory extends AddressRange {
  /** A shared or local address has 24 bits. */
  public static final int OFFSET_MASK = 0xffffff;

  /**
   * Cooperative groups keep their scratch in this much of what the driver reserves. The rest stays
   * out of bounds, so that a small negative index is still caught.
   */
  private static final int SCRATCH_BYTES = 512;

  private final int firstAddress;
  private byte[] data = new byte[0];

  /** The kernel's own variables start at {@code firstAddress}, which is 0 in the trace. */
  public SharedMemory(int firstAddress, int bytes, Writers writers) {
    super(
        Generic.SHARED_WINDOW + firstAddress,
        Generic.SHARED_WINDOW + firstAddress + bytes,
        0,
        writers);
    this.firstAddress = firstAddress;
  }

  public void clear() {
    Arrays.fill(data, (byte) 0);
  }

  @Override
  public boolean allows(long address, int bytes) {
    long offset = address - Generic.SHARED_WINDOW;
    return super.allows(address, bytes)
        || (firstAddress > 0 && offset >= 0 && offset < SCRATCH_BYTES);
  }

  @Override
  public long inTrace(long address) {
    return super.inTrace(address) & OFFSET_MASK;
  }

  @Override
  public int read(long address, int lane, int bytes) {
    return data.length == 0 ? 0 : get(data, (int) address, bytes);
  }

  @Override
  public boolean write(long address, int lane, int bytes, int value) {
    if (data.length == 0) {
      data = new byte[(int) end];
    }
    return set(data, (int) address, bytes, value);
  }
}
