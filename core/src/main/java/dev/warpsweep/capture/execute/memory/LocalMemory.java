package dev.warpsweep.capture.execute.memory;

import dev.warpsweep.capture.program.Loader;
import dev.warpsweep.trace.Generic;
import dev.warpsweep.trace.LanePattern;
import java.util.Arrays;

/**
 * The stacks of a warp's threads, which grow down from {@link #TOP}. In a trace the kernel's own
 * frame starts at 0, and the frames of the functions that it calls follow it upward.
 */
public final class LocalMemory extends AddressRange {
  private static final int TOP = Loader.STACK_TOP;

  public static final int MAX_BYTES = 512 << 10;
  private static final int ALIGNMENT = 16;

  private final int frameBytes;
  private final long lowest;

  /** The lanes' words side by side, from the top of the stack down. */
  private byte[] data = new byte[0];

  public LocalMemory(int frameBytes, boolean makesCalls, Writers writers) {
    super(Generic.LOCAL_WINDOW + TOP - frameBytes, Generic.LOCAL_WINDOW + TOP, 0, writers);
    this.frameBytes = frameBytes;
    lowest = makesCalls ? end - MAX_BYTES : start;
  }

  /** Whether an address lies just past the deepest stack that a thread may have. */
  public boolean overflows(long address) {
    return lowest < start && address < lowest && address >= lowest - MAX_BYTES;
  }

  public void clear() {
    Arrays.fill(data, (byte) 0);
  }

  @Override
  public boolean allows(long address, int bytes) {
    return address >= lowest && address + bytes <= end;
  }

  @Override
  public long inTrace(long address) {
    long offset = super.inTrace(address);
    if (offset >= 0 || address < lowest) {
      return offset;
    }
    // Turn the depth round in pieces of the widest access, so that each access stays in one piece.
    int above = (frameBytes + ALIGNMENT - 1) & -ALIGNMENT;
    return above
        + ((start - 1 - (address & -ALIGNMENT)) & -ALIGNMENT)
        + (address & (ALIGNMENT - 1));
  }

  @Override
  public int read(long address, int lane, int bytes) {
    int at = place(address, lane);
    return at < data.length ? get(data, at, bytes) : 0;
  }

  @Override
  public boolean write(long address, int lane, int bytes, int value) {
    int at = place(address, lane);
    if (at >= data.length) {
      data = Arrays.copyOf(data, 2 * Integer.highestOneBit(at | 0xff));
    }
    return set(data, at, bytes, value);
  }

  private int place(long address, int lane) {
    int word = (int) (end - 1 - address) / Integer.BYTES;
    return (word * LanePattern.LANES + lane) * Integer.BYTES + (int) (address & 3);
  }
}
