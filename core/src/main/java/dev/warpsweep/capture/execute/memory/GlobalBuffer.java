package dev.warpsweep.capture.execute.memory;

import dev.warpsweep.capture.program.Placement;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * One buffer of global memory. A page gets its first contents when it is first touched, and gets
 * them again if it was dropped to make room, which only a page that was never written can be.
 */
public final class GlobalBuffer extends AddressRange {
  private static final int PAGE_BITS = 14;
  static final int PAGE_BYTES = 1 << PAGE_BITS;

  private final DeviceMemory device;
  private final Placement placement;
  private final BitSet written = new BitSet();
  private byte[] @Nullable [] pages = new byte[0][];

  GlobalBuffer(DeviceMemory device, Placement placement) {
    super(
        placement.address(),
        placement.address() + placement.buffer().bytes(),
        placement.buffer().base(),
        new Writers());
    this.device = device;
    this.placement = placement;
  }

  public Placement placement() {
    return placement;
  }

  @Override
  public int read(long address, int lane, int bytes) {
    long offset = address - start;
    return get(page((int) (offset >> PAGE_BITS)), (int) offset & (PAGE_BYTES - 1), bytes);
  }

  @Override
  public boolean write(long address, int lane, int bytes, int value) {
    long offset = address - start;
    int number = (int) (offset / PAGE_BYTES);
    boolean changed = set(page(number), (int) offset & (PAGE_BYTES - 1), bytes, value);
    if (changed) {
      written.set(number);
    }
    return changed;
  }

  /**
   * Drops the pages that still have their first contents, and returns how many others there are.
   */
  int dropUnwritten() {
    for (int page = written.nextClearBit(0);
        page < pages.length;
        page = written.nextClearBit(page + 1)) {
      pages[page] = null;
    }
    return written.cardinality();
  }

  private byte[] page(int number) {
    byte[] page = number < pages.length ? pages[number] : null;
    return page != null ? page : fill(number);
  }

  private byte[] fill(int number) {
    device.makeRoomForPage();
    if (number >= pages.length) {
      pages = Arrays.copyOf(pages, Math.max(number + 1, pages.length * 2));
    }
    long offset = (long) number * PAGE_BYTES;
    byte[] page = new byte[(int) Math.min(PAGE_BYTES, end - start - offset)];
    placement.contents().read(offset, ByteBuffer.wrap(page).order(ByteOrder.LITTLE_ENDIAN));
    pages[number] = page;
    return page;
  }
}
