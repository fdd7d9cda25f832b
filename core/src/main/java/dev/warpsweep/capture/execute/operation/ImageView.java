package dev.warpsweep.capture.execute.operation;

import dev.warpsweep.capture.execute.memory.DeviceMemory;
import dev.warpsweep.capture.execute.memory.GlobalBuffer;
import dev.warpsweep.capture.program.Placement;
import dev.warpsweep.capture.program.Texels;
import dev.warpsweep.isa.FloatFormat;
import dev.warpsweep.trace.Texture;
import dev.warpsweep.workload.Allocation;
import dev.warpsweep.workload.ElementType;
import java.util.Arrays;
import java.util.Objects;

/** A texture or surface as one instruction sees it. */
final class ImageView {
  /** Stands for the address of a texel in the border. */
  static final long BORDER = -1;

  final DeviceMemory memory;
  final GlobalBuffer buffer;

  /** The packed form of texel (0, 0, 0). */
  final long origin;

  private final Texture texture;
  private final int channels;
  private final long[] axes = new long[3];

  // Lanes side by side mostly share all coordinates but the first.
  private final int[] lastCoordinate = new int[3];
  private final long[] lastPacked = new long[3];

  ImageView(DeviceMemory memory, GlobalBuffer buffer, Texels.Addressing addressing) {
    this.memory = memory;
    this.buffer = buffer;
    Placement placement = buffer.placement();
    Allocation.Image image = Objects.requireNonNull(placement.image());
    texture = Objects.requireNonNull(placement.buffer().texture());
    channels = image.channels();
    origin = texture.pack(placement.index(), 0, 0, 0);
    for (int axis = 0; axis < axes.length; axis++) {
      axes[axis] = Texels.axis(image, texture, addressing, axis);
      lastPacked[axis] = Texels.packed(axes[axis], 0);
    }
  }

  /** What a coordinate adds to the {@link #origin}. */
  long packed(int axis, int coordinate) {
    if (coordinate != lastCoordinate[axis]) {
      lastCoordinate[axis] = coordinate;
      lastPacked[axis] = Texels.packed(axes[axis], coordinate);
    }
    return lastPacked[axis];
  }

  /** The lowest texel of a footprint, before the address mode. */
  int[] lowestTexel(int[] coordinates) {
    int[] texel = new int[3];
    Arrays.setAll(texel, axis -> (int) Math.floor(Texels.position(axes[axis], coordinates[axis])));
    return texel;
  }

  /** The address of a texel after the address mode, or {@link #BORDER}. */
  long addressOf(int[] texel) {
    long index = 0;
    for (int axis = 2; axis >= 0; axis--) {
      int extent = axis == 0 ? texture.width() : axis == 1 ? texture.height() : texture.depth();
      int resolved = Texels.resolve(axes[axis], texel[axis]);
      if (resolved < 0 || resolved == extent) {
        return BORDER;
      }
      index = index * extent + resolved;
    }
    return buffer.start + index * texture.texelBytes();
  }

  int texelBytes() {
    return texture.texelBytes();
  }

  /**
   * One channel of the texel at a corner of a footprint; bit n of the corner steps along axis n.
   */
  double corner(int[] lowest, int corner, int channel) {
    int[] texel = new int[3];
    Arrays.setAll(texel, axis -> lowest[axis] + ((corner >> axis) & 1));
    long address = addressOf(texel);
    if (address == BORDER || channel >= channels) {
      return 0;
    }
    ElementType type = buffer.placement().type();
    int bits = buffer.read(address + (long) channel * type.bytes(), 0, type.bytes());
    if (type.isFloat()) {
      return (type == ElementType.FLOAT16 ? FloatFormat.F16 : FloatFormat.F32).decode(bits);
    }
    int unused = Integer.SIZE - type.bytes() * Byte.SIZE;
    return type.isUnsigned() ? (double) Integer.toUnsignedLong(bits) : (bits << unused) >> unused;
  }

  /** One channel after filtering. */
  double filtered(int[] coordinates, int channel) {
    int[] lowest = lowestTexel(coordinates);
    double sum = 0;
    for (int corner = 0; corner < 1 << axes.length; corner++) {
      double weight = 1;
      for (int axis = 0; axis < axes.length; axis++) {
        double next =
            Texels.blends(axes[axis])
                ? Texels.position(axes[axis], coordinates[axis]) - lowest[axis]
                : 0;
        weight *= ((corner >> axis) & 1) == 0 ? 1 - next : next;
      }
      sum += weight == 0 ? 0 : weight * corner(lowest, corner, channel);
    }
    return sum;
  }

  /** A register's bits for a channel's value. */
  int bitsOf(double value) {
    return (int)
        (buffer.placement().type().isFloat() ? FloatFormat.F32.encode(value) : (long) value);
  }
}
