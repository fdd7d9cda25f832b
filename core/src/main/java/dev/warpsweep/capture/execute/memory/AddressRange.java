package dev.warpsweep.capture.execute.memory;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Generic addresses that a kernel may touch: a buffer, a block's shared memory or a warp's stack.
 */
public abstract class AddressRange {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

  /** Between these, an address becomes one of the trace by adding {@link #traceShift}. */
  public final long start;

  public final long end;
  public final long traceShift;
  public final Writers writers;

  AddressRange(long start, long end, long traceStart, Writers writers) {
    this.start = start;
    this.end = end;
    this.writers = writers;
    traceShift = traceStart - start;
  }

  /** Whether all from {@code low} up to {@code high} lies between the start and the end. */
  public final boolean spans(long low, long high) {
    return low >= start && high <= end && low < high;
  }

  /** Whether an access is in bounds, which some are that lie below the start. */
  public boolean allows(long address, int bytes) {
    return spans(address, address + bytes);
  }

  public long inTrace(long address) {
    return address + traceShift;
  }

  /** Reads 1, 2 or 4 bytes, with zeros above them. */
  public abstract int read(long address, int lane, int bytes);

  /** Writes 1, 2 or 4 bytes, and returns whether they were different before. */
  public abstract boolean write(long address, int lane, int bytes, int value);

  static int get(byte[] data, int at, int bytes) {
    if (bytes == Integer.BYTES) {
      return (int) WORDS.get(data, at);
    }
    return (data[at] & 0xff) | (bytes == 1 ? 0 : (data[at + 1] & 0xff) << Byte.SIZE);
  }

  static boolean set(byte[] data, int at, int bytes, int value) {
    int before = get(data, at, bytes);
    if (bytes == Integer.BYTES) {
      WORDS.set(data, at, value);
    } else {
      data[at + bytes - 1] = (byte) (value >> Byte.SIZE);
      data[at] = (byte) value;
    }
    return get(data, at, bytes) != before;
  }
}
