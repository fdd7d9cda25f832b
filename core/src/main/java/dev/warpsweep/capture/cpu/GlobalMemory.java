package dev.warpsweep.capture.cpu;

import dev.warpsweep.BadInputException;
import dev.warpsweep.capture.instrument.PtxProgram;
import dev.warpsweep.isa.ptx.PtxVariable;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.workload.Allocation;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The buffers of one execution. A page gets its first contents when it is first touched, and gets
 * them again if it was dropped to make room, which only a page that was never written can be.
 */
final class GlobalMemory {
  static final int PAGE_BYTES = 1 << 16;

  private final PtxProgram program;
  private final long[] bases;
  private final Region[] regions;
  private final byte[] @Nullable [] pages;
  private final Map<PtxVariable, byte[]> initialValues = new HashMap<>();
  private final BitSet written = new BitSet();
  private final long maxPages;
  private long heldPages;

  GlobalMemory(PtxProgram program, long heldBytes) {
    maxPages = heldBytes / PAGE_BYTES;
    this.program = program;
    List<Buffer> buffers = program.buffers();
    bases = buffers.stream().mapToLong(Buffer::base).toArray();
    regions =
        buffers.stream()
            .map(
                buffer ->
                    buffer.texture() == null
                        ? new Region(buffer.base(), buffer.bytes())
                        : Region.NONE)
            .toArray(Region[]::new);
    pages = new byte[pageOf(Buffer.baseAfter(buffers))][];
  }

  /** The index of the last buffer that starts at or below an address; -1 if there is none. */
  int bufferAt(long address) {
    int found = Arrays.binarySearch(bases, address);
    return found >= 0 ? found : -found - 2;
  }

  Region regionAt(long address) {
    int buffer = bufferAt(address);
    return buffer < 0 ? Region.NONE : regions[buffer];
  }

  /** The page that holds an address within a buffer. */
  byte[] page(long address) {
    byte[] page = pages[pageOf(address)];
    return page != null ? page : fill(address & -PAGE_BYTES);
  }

  byte[] pageToWrite(long address) {
    byte[] page = page(address);
    written.set(pageOf(address));
    return page;
  }

  /** Puts the part of a module variable's first contents that starts at {@code offset}. */
  void initialise(PtxVariable variable, long offset, ByteBuffer out) {
    byte[] initial =
        initialValues.computeIfAbsent(variable, unused -> Symbols.initialBytes(program, variable));
    if (offset < initial.length) {
      out.put(0, initial, (int) offset, (int) Math.min(out.remaining(), initial.length - offset));
    }
    Allocation fill = program.fills().get(variable);
    if (fill != null) {
      write(fill, offset, out);
    }
  }

  private byte[] fill(long start) {
    if (heldPages >= maxPages) {
      dropUnwritten();
    }
    heldPages++;
    int buffer = bufferAt(start);
    long offset = start - bases[buffer];
    byte[] page = new byte[PAGE_BYTES];
    List<Allocation> allocations = program.variant().buffers();
    if (buffer < allocations.size()) {
      write(allocations.get(buffer), offset, ByteBuffer.wrap(page));
    } else {
      initialise(program.globals().get(buffer - allocations.size()), offset, ByteBuffer.wrap(page));
    }
    pages[pageOf(start)] = page;
    return page;
  }

  private void dropUnwritten() {
    heldPages = written.cardinality();
    if (heldPages > maxPages * 3 / 4) {
      throw new BadInputException(
          "the kernel writes more than "
              + (heldPages * PAGE_BYTES >> 20)
              + " MiB that can steer its addresses or branches, which is all that fits: give Java a larger heap, or capture --on gpu");
    }
    for (int page = written.nextClearBit(0);
        page < pages.length;
        page = written.nextClearBit(page + 1)) {
      pages[page] = null;
    }
  }

  private static void write(Allocation allocation, long offset, ByteBuffer out) {
    int elementBytes = allocation.type().bytes();
    long bytes = Math.min(out.remaining(), allocation.bytes() - offset);
    if (bytes > 0) {
      allocation.write(offset / elementBytes, (int) bytes / elementBytes, out);
    }
  }

  private static int pageOf(long address) {
    return (int) ((address - Buffer.FIRST_BASE) / PAGE_BYTES);
  }
}
