package dev.warpsweep.trace;

import java.io.Serializable;

/**
 * The shape of a texture or surface.
 *
 * @param height 1 for one dimension
 * @param depth 1 for fewer than three dimensions
 * @param linearFilter whether a fetch blends two texels along each dimension
 * @param blockLinear true for a CUDA array, false for a texture over plain memory
 */
public record Texture(
    int width, int height, int depth, int texelBytes, boolean linearFilter, boolean blockLinear)
    implements Serializable {
  private static final int BUFFER_SHIFT = 48;

  /**
   * One lane's fetch as a trace stores it: the index of the buffer in the manifest, and the lowest
   * texel of the footprint after the address mode. A coordinate may be -1 or the extent, where the
   * footprint starts past an edge.
   */
  public long pack(int buffer, int x, int y, int z) {
    return (long) buffer << BUFFER_SHIFT
        | ((z + 1L) << bits(height) | y + 1) << bits(width)
        | x + 1;
  }

  public static int bufferOf(long packed) {
    return (int) (packed >>> BUFFER_SHIFT);
  }

  public int x(long packed) {
    return (int) (packed & (1L << bits(width)) - 1) - 1;
  }

  public int y(long packed) {
    return (int) (packed >>> bits(width) & (1L << bits(height)) - 1) - 1;
  }

  public int z(long packed) {
    return (int) ((packed & (1L << BUFFER_SHIFT) - 1) >>> bits(width) + bits(height)) - 1;
  }

  private static int bits(int extent) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(extent + 1);
  }
}
