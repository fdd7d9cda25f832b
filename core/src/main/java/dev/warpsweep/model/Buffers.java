package dev.warpsweep.model;

import dev.warpsweep.BadInputException;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Texture;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds a trace's buffers by address. */
final class Buffers {
  private final List<Buffer> buffers;
  private final int[] byBase;
  private final long[] bases;
  private final @Nullable TextureLayout[] layouts;
  private final boolean anyMapped;

  Buffers(List<Buffer> buffers) {
    this.buffers = buffers;
    byBase =
        IntStream.range(0, buffers.size())
            .boxed()
            .sorted(Comparator.comparingLong(index -> buffers.get(index).base()))
            .mapToInt(Integer::intValue)
            .toArray();
    bases = Arrays.stream(byBase).mapToLong(index -> buffers.get(index).base()).toArray();
    layouts = new TextureLayout[buffers.size()];
    for (int index = 0; index < layouts.length; index++) {
      Texture texture = buffers.get(index).texture();
      layouts[index] =
          texture == null ? null : new TextureLayout(buffers.get(index).base(), texture);
    }
    anyMapped = buffers.stream().anyMatch(buffer -> buffer.memory() == Buffer.Memory.MAPPED);
  }

  int count() {
    return buffers.size();
  }

  Buffer get(int index) {
    return buffers.get(index);
  }

  /** The index of the buffer that holds an address, or -1. */
  int at(long address) {
    int found = Arrays.binarySearch(bases, address);
    int below = found >= 0 ? found : -found - 2;
    return below >= 0 && address - bases[below] < get(byBase[below]).bytes() ? byBase[below] : -1;
  }

  boolean isOnHost(long address) {
    int buffer = anyMapped ? at(address) : -1;
    return buffer >= 0 && get(buffer).memory() == Buffer.Memory.MAPPED;
  }

  TextureLayout layoutOf(int buffer) {
    TextureLayout layout = buffer < layouts.length ? layouts[buffer] : null;
    if (layout == null) {
      throw new BadInputException(
          "the trace fetches from buffer " + buffer + ", which is no texture");
    }
    return layout;
  }
}
