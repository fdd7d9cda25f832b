package dev.warpsweep.capture.execute.memory;

import dev.warpsweep.BadInputException;
import dev.warpsweep.capture.program.KernelFault;
import dev.warpsweep.capture.program.Placement;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Space;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The buffers, textures and surfaces of one pass through a program's launches. */
public final class DeviceMemory {
  private final List<GlobalBuffer> buffers = new ArrayList<>();
  private final TreeMap<Long, GlobalBuffer> byAddress = new TreeMap<>();
  private final Map<Integer, GlobalBuffer> imagesByHandle = new HashMap<>();
  private final long maxPages;
  private long heldPages;

  /** Holds at most {@code heldBytes} of contents at a time. */
  public DeviceMemory(List<Placement> placements, long heldBytes) {
    maxPages = heldBytes / GlobalBuffer.PAGE_BYTES;
    for (Placement placement : placements) {
      GlobalBuffer buffer = new GlobalBuffer(this, placement);
      buffers.add(buffer);
      if (placement.image() == null) {
        byAddress.put(buffer.start, buffer);
      } else {
        imagesByHandle.put((int) placement.address(), buffer);
      }
    }
  }

  /** In the order in which they were placed. */
  public List<GlobalBuffer> buffers() {
    return buffers;
  }

  /** The buffer that holds an address, if one does. */
  public @Nullable GlobalBuffer at(long address) {
    Map.Entry<Long, GlobalBuffer> below = byAddress.floorEntry(address);
    return below != null && address < below.getValue().end ? below.getValue() : null;
  }

  /** The texture or surface whose object has this low word, which is all that machine code uses. */
  public @Nullable GlobalBuffer image(int handle) {
    return imagesByHandle.get(handle);
  }

  /** Names an address by the buffer that is nearest to it. */
  public String describe(long address) {
    List<Buffer> asSeen =
        byAddress.values().stream().map(each -> each.placement().asSeenByKernel()).toList();
    return KernelFault.place(asSeen, Space.GLOBAL, address);
  }

  void makeRoomForPage() {
    if (heldPages >= maxPages) {
      heldPages = buffers.stream().mapToLong(GlobalBuffer::dropUnwritten).sum();
      if (heldPages > maxPages * 3 / 4) {
        throw new BadInputException(
            "the kernel writes more than %d MiB that can steer its addresses or branches, which is all that fits: give Java a larger heap"
                .formatted((heldPages * GlobalBuffer.PAGE_BYTES) >> 20));
      }
    }
    heldPages++;
  }
}
