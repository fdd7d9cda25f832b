package dev.warpsweep.capture.program;

import dev.warpsweep.trace.Texture;
import dev.warpsweep.workload.Allocation;

/**
 * From the coordinates of a texture or surface instruction to texels. All that matters along one
 * axis is packed into a number, so that it can be the input of a formula.
 */
public final class Texels {
  private static final int MODE_SHIFT = 32;
  private static final int BYTES_SHIFT = 36;
  private static final long WHOLE = 1L << 40;
  private static final long NORMALIZED = 1L << 41;
  private static final long BLENDS = 1L << 42;
  private static final long GATHERS = 1L << 43;
  private static final int AXIS_SHIFT = 44;
  private static final int FIELD_SHIFT = 46;

  /** A filter's weights have eight bits of fraction. */
  private static final int WEIGHT_STEPS = 256;

  private Texels() {}

  /**
   * How an instruction reads its coordinates.
   *
   * @param floats whether they are floats, and not whole numbers of texels
   * @param gathers whether it returns one channel of four texels
   * @param clamps for a surface, whether it stays within the edges
   * @param countsBytes for a surface, whether the first coordinate counts bytes
   */
  public record Addressing(
      int dimensions,
      boolean floats,
      boolean gathers,
      boolean surface,
      boolean clamps,
      boolean countsBytes) {}

  /** Describes how an instruction reads its coordinate along an axis of an image. */
  public static long axis(Allocation.Image image, Texture texture, Addressing how, int axis) {
    long extent = axis == 0 ? texture.width() : axis == 1 ? texture.height() : texture.depth();
    Allocation.Address mode = image.address();
    long flags = WHOLE;
    if (how.surface) {
      mode = how.clamps ? Allocation.Address.CLAMP : Allocation.Address.BORDER;
      long bytesShift = Integer.numberOfTrailingZeros(texture.texelBytes());
      flags |= axis == 0 && how.countsBytes ? bytesShift << BYTES_SHIFT : 0;
    } else if (axis < Math.min(how.dimensions, image.dimensions()) && how.floats) {
      flags =
          (image.normalized() ? NORMALIZED : 0)
              | (how.gathers ? BLENDS | GATHERS : texture.linearFilter() ? BLENDS : 0);
    }
    // The hardware repeats an image only under normalised coordinates.
    if ((flags & NORMALIZED) == 0 && mode != Allocation.Address.BORDER) {
      mode = Allocation.Address.CLAMP;
    }
    long place = (long) texture.shiftOf(axis) << FIELD_SHIFT | (long) axis << AXIS_SHIFT;
    return place | flags | (long) mode.ordinal() << MODE_SHIFT | extent;
  }

  /** Whether a fetch takes two texels along this axis. */
  public static boolean blends(long axis) {
    return (axis & BLENDS) != 0;
  }

  /** Its whole part is the lowest texel before the address mode; the rest weighs the next one. */
  public static double position(long axis, int coordinate) {
    if ((axis & WHOLE) != 0) {
      return coordinate >> (axis >> BYTES_SHIFT & 15);
    }
    float scaled = Float.intBitsToFloat(coordinate) * ((axis & NORMALIZED) == 0 ? 1 : (int) axis);
    return blends(axis) ? Math.floor((scaled - 0.5) * WEIGHT_STEPS + 0.5) / WEIGHT_STEPS : scaled;
  }

  /** What a coordinate adds to the packed form of texel (0, 0, 0). */
  public static long packed(long axis, int coordinate) {
    double position = position(axis, coordinate);
    int texel = (int) Math.floor(position);
    boolean centred = (axis & (BLENDS | GATHERS)) == BLENDS && position == texel;
    boolean straddles = texel < 0 && blends(axis) && !centred;
    long lowest = straddles && has(axis, Allocation.Address.CLAMP) ? -1 : resolve(axis, texel);
    return (lowest << (axis >> FIELD_SHIFT))
        + (centred ? Texture.centred((int) (axis >> AXIS_SHIFT) & 3) : 0);
  }

  /** Applies the address mode. A border shows as -1 or the extent. */
  public static int resolve(long axis, int texel) {
    int extent = (int) axis;
    if (texel >= 0 && texel < extent) {
      return texel;
    } else if (has(axis, Allocation.Address.WRAP)) {
      return Math.floorMod(texel, extent);
    } else if (has(axis, Allocation.Address.MIRROR)) {
      int inPair = Math.floorMod(texel, 2 * extent);
      return inPair < extent ? inPair : 2 * extent - 1 - inPair;
    }
    int border = has(axis, Allocation.Address.BORDER) ? 1 : 0;
    return texel < 0 ? -border : extent - 1 + border;
  }

  private static boolean has(long axis, Allocation.Address mode) {
    return (axis >> MODE_SHIFT & 3) == mode.ordinal();
  }
}
