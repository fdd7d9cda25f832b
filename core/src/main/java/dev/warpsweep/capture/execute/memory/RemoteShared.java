package dev.warpsweep.capture.execute.memory;

import dev.warpsweep.trace.SharedAddress;
import java.util.function.Supplier;

/**
 * The shared memory of another block of the cluster. Its addresses have the top byte that a {@link
 * SharedAddress} has.
 */
public final class RemoteShared extends AddressRange {
  /** What its addresses have above those of the block's own memory. */
  public final long distance;

  private final Supplier<SharedMemory> memory;

  /** {@code memory} is asked for only when data moves. */
  public RemoteShared(SharedMemory own, int rank, Supplier<SharedMemory> memory) {
    super(
        own.start + SharedAddress.of(rank, 0),
        own.end + SharedAddress.of(rank, 0),
        SharedAddress.of(rank, 0),
        own.writers);
    distance = SharedAddress.of(rank, 0);
    this.memory = memory;
  }

  @Override
  public int read(long address, int lane, int bytes) {
    return memory.get().read(address - distance, lane, bytes);
  }

  @Override
  public boolean write(long address, int lane, int bytes, int value) {
    return memory.get().write(address - distance, lane, bytes, value);
  }
}
