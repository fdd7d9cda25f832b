package dev.warpsweep.capture.cpu;

import dev.warpsweep.capture.instrument.PtxProgram;
import dev.warpsweep.capture.program.Texels;
import dev.warpsweep.isa.FloatFormat;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.ptx.PtxType;
import dev.warpsweep.trace.Buffer;
import dev.warpsweep.trace.Texture;
import dev.warpsweep.workload.Allocation;
import dev.warpsweep.workload.ElementType;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A texture or surface as one instruction sees it. Its handle is its buffer's address. */
final class ImageView {
  /** Where {@link #constants} has the packed form of texel (0, 0, 0). */
  static final int ORIGIN = 3;

  final long handle;

  /** The three axes as {@link Texels#axis} describes them, then the {@link #ORIGIN}. */
  final long[] constants = new long[ORIGIN + 1];

  private final Allocation allocation;
  private final Texture texture;
  private final int channels;

  private ImageView(PtxInstruction at, PtxProgram program, int buffer) {
    handle = program.buffers().get(buffer).base();
    allocation = program.variant().buffers().get(buffer);
    Allocation.Image image = Objects.requireNonNull(allocation.image());
    texture = Objects.requireNonNull(allocation.texture());
    channels = image.channels();
    for (int axis = 0; axis < ORIGIN && !at.opcode().endsWith("q"); axis++) {
      constants[axis] = Texels.axis(image, texture, at, axis);
    }
    constants[ORIGIN] = texture.pack(buffer, 0, 0, 0);
  }

  /** Finds the image of a lane's handle, and remembers the last. */
  static final class Finder {
    private final PtxInstruction at;
    private final int handle;
    private @Nullable ImageView last;

    Finder(PtxInstruction at, int handle) {
      this.at = at;
      this.handle = handle;
    }

    ImageView of(Warp warp, int lane) {
      long value = warp.registers[handle].lane(lane);
      if (last == null || last.handle != value) {
        List<Buffer> buffers = warp.block.program.buffers();
        int buffer = warp.memory.global.bufferAt(value);
        if (buffer < 0
            || buffers.get(buffer).base() != value
            || buffers.get(buffer).texture() == null) {
          throw warp.fault(at, lane, "uses a handle that is no texture or surface of the workload");
        }
        last = new ImageView(at, warp.block.program, buffer);
      }
      return last;
    }
  }

  String name() {
    return allocation.name();
  }

  int extent(int axis) {
    return axis == 0 ? texture.width() : axis == 1 ? texture.height() : texture.depth();
  }

  int texelBytes() {
    return texture.texelBytes();
  }

  /** The address of a texel after the address mode, or 0 for one in the border. */
  long addressOf(int[] texel) {
    long index = 0;
    for (int axis = 2; axis >= 0; axis--) {
      int resolved = Texels.resolve(constants[axis], texel[axis]);
      if (resolved < 0 || resolved == extent(axis)) {
        return 0;
      }
      index = index * extent(axis) + resolved;
    }
    return handle + index * texture.texelBytes();
  }

  /** The lowest texel of a footprint, before the address mode. */
  int[] texelAt(int[] coordinates) {
    int[] texel = new int[3];
    for (int axis = 0; axis < 3; axis++) {
      texel[axis] = (int) Math.floor(Texels.position(constants[axis], coordinates[axis]));
    }
    return texel;
  }

  /**
   * One channel of the texel at a corner of a footprint; bit n of the corner steps along axis n.
   */
  double corner(Warp warp, int[] lowest, int corner, int channel) {
    int[] texel = {
      lowest[0] + (corner & 1), lowest[1] + (corner >> 1 & 1), lowest[2] + (corner >> 2)
    };
    long address = addressOf(texel);
    if (address == 0 || channel >= channels) {
      return 0;
    }
    ElementType type = allocation.type();
    long bits = warp.read(address + (long) channel * type.bytes(), 0, type.bytes());
    if (type.isFloat()) {
      return (type == ElementType.FLOAT16 ? FloatFormat.F16 : FloatFormat.F32).decode(bits);
    }
    return (double) new Width(type.bytes() * Byte.SIZE, !type.isUnsigned()).extend(bits);
  }

  /** One channel after filtering. */
  double filtered(Warp warp, int[] coordinates, int channel) {
    if (channel >= channels) {
      return 0;
    }
    int[] lowest = texelAt(coordinates);
    int blending = 0;
    for (int axis = 0; axis < 3; axis++) {
      blending |= Texels.blends(constants[axis]) ? 1 << axis : 0;
    }
    double sum = 0;
    for (int corner = 0; corner <= blending; corner++) {
      double weight = (corner & ~blending) == 0 ? 1 : 0;
      for (int rest = blending; rest != 0; rest &= rest - 1) {
        int axis = Integer.numberOfTrailingZeros(rest);
        double next = Texels.position(constants[axis], coordinates[axis]) - lowest[axis];
        weight *= (corner >> axis & 1) == 0 ? 1 - next : next;
      }
      sum += weight == 0 ? 0 : weight * corner(warp, lowest, corner, channel);
    }
    return sum;
  }

  /** The register's bits for a channel's value. */
  long bitsOf(double value, PtxType result) {
    FloatFormat format = result == PtxType.F16 ? FloatFormat.F16 : FloatFormat.F32;
    return allocation.type().isFloat() ? format.encode(value) : (long) value;
  }
}
