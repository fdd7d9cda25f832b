package dev.warpsweep.workload;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.IntToLongFunction;

/**
 * One kernel parameter: a scalar, a buffer, a texture, a tensor map, or a struct of those.
 *
 * @param size in bytes, with a struct's padding
 */
public record Argument(String name, int size, List<Part> parts) implements Serializable {
  /** Something at a byte offset of the parameter. */
  public sealed interface Part extends Serializable {
    int offset();

    /** The same, so many bytes further on. */
    Part moved(int bytes);
  }

  /** A number, by its bits. */
  public record Scalar(int offset, ElementType type, long bits) implements Part {
    @Override
    public Part moved(int bytes) {
      return new Scalar(offset + bytes, type, bits);
    }
  }

  /** The 8-byte address of, or object for, an element of {@link Variant#buffers}. */
  public record Reference(int offset, int buffer) implements Part {
    @Override
    public Part moved(int bytes) {
      return new Reference(offset + bytes, buffer);
    }
  }

  /** A {@code CUtensorMap} over an element of {@link Variant#buffers}. */
  public record Tensor(int offset, int buffer, TensorMapArgument map) implements Part {
    @Override
    public Part moved(int bytes) {
      return new Tensor(offset + bytes, buffer, map);
    }
  }

  /**
   * The little-endian bytes to pass, given each buffer's address or texture object. A {@link
   * Tensor} is left as zeros: its encoding is the driver's.
   */
  public byte[] bytes(IntToLongFunction handleOfBuffer) {
    ByteBuffer out = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    for (Part part : parts) {
      out.position(part.offset());
      if (part instanceof Scalar scalar) {
        scalar.type().put(out, scalar.bits());
      } else if (part instanceof Reference reference) {
        out.putLong(handleOfBuffer.applyAsLong(reference.buffer()));
      }
    }
    return out.array();
  }

  /** Whether it is a tensor map alone, which a kernel may also take by pointer. */
  public boolean isTensorMap() {
    return parts.size() == 1 && parts.get(0) instanceof Tensor;
  }
}
