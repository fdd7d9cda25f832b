package dev.warpsweep.trace;

import java.util.List;
import java.util.stream.IntStream;

/**
 * What a {@code CUtensorMap} says about addresses. Every list has the innermost dimension first.
 *
 * @param base the tensor's address in the trace. It is not among the {@link #words}: the copy's
 *     global site holds it, so that tensors of one shape share a lane pattern
 * @param extents one to five, in elements
 * @param strideBytes one for each extent; the first is the element's size
 * @param box the elements that a copy spans along each extent. For im2col it has two: the channels
 *     of a pixel and the pixels of a column
 * @param elementStrides one for each extent: a copy takes every n-th element. The first is ignored
 * @param swizzleBytes 0, 32, 64 or 128
 * @param l2PromotionBytes 0, 64, 128 or 256
 * @param lowerCorner for im2col, an offset for each dimension between channels and images; empty
 *     for a tiled map
 * @param upperCorner likewise, from the last element
 */
public record TensorMap(
    long base,
    List<Long> extents,
    List<Long> strideBytes,
    List<Integer> box,
    List<Integer> elementStrides,
    int swizzleBytes,
    int l2PromotionBytes,
    List<Integer> lowerCorner,
    List<Integer> upperCorner) {
  private static final int MAX_RANK = 5;
  private static final int MAX_BOX_ELEMENTS = 1 << 18;

  // Where the parts lie among the words. The first word has a byte each for the rank, the number of
  // corners, and the swizzle and promotion in units of 32 bytes.
  private static final int EXTENTS = 1;
  private static final int STRIDES_LOW = 6;
  private static final int STRIDES_HIGH = 11;
  private static final int BOX = 16;
  private static final int ELEMENT_STRIDES = 21;
  private static final int LOWER = 26;
  private static final int UPPER = 29;
  private static final int UNIT_BYTES = 32;

  public TensorMap {
    int rank = extents.size();
    if (rank < 1
        || rank > MAX_RANK
        || strideBytes.size() != rank
        || elementStrides.size() != rank
        || lowerCorner.size() != upperCorner.size()
        || (lowerCorner.isEmpty() ? box.size() != rank : lowerCorner.size() != rank - 2)
        || strideBytes.get(0) < 1
        || elementStrides.stream().anyMatch(stride -> stride < 1)
        || box.stream().anyMatch(side -> side < 1)) {
      throw new IllegalArgumentException("a tensor map whose dimensions do not agree");
    }
    double elements = box.get(0);
    for (int axis = 1; axis < box.size(); axis++) {
      elements *= (double) box.get(axis) / (lowerCorner.isEmpty() ? elementStrides.get(axis) : 1);
    }
    if (elements > MAX_BOX_ELEMENTS) {
      throw new IllegalArgumentException(
          "a tensor map whose box " + box + " fits no shared memory");
    }
  }

  public int rank() {
    return extents.size();
  }

  public long elementBytes() {
    return strideBytes.get(0);
  }

  public boolean isIm2col() {
    return !lowerCorner.isEmpty();
  }

  /** How many rows a tiled box takes along a dimension other than the first. */
  int rowsAlong(int axis) {
    return (box.get(axis) - 1) / elementStrides.get(axis) + 1;
  }

  /** The trace's own encoding: 32 unsigned 32-bit words, one for each lane of a request. */
  public long[] words() {
    long[] words = new long[LanePattern.LANES];
    words[0] =
        rank()
            | (lowerCorner.size() << 8)
            | ((swizzleBytes / UNIT_BYTES) << 16)
            | ((l2PromotionBytes / UNIT_BYTES) << 24);
    for (int axis = 0; axis < rank(); axis++) {
      words[EXTENTS + axis] = (extents.get(axis) - 1) & 0xffffffffL;
      words[STRIDES_LOW + axis] = strideBytes.get(axis) & 0xffffffffL;
      words[STRIDES_HIGH + axis] = strideBytes.get(axis) >>> 32;
    }
    put(box, words, BOX);
    put(elementStrides, words, ELEMENT_STRIDES);
    put(lowerCorner, words, LOWER);
    put(upperCorner, words, UPPER);
    return words;
  }

  /** The reverse of {@link #words}. */
  public static TensorMap of(long base, long[] words) {
    int rank = Math.min(MAX_RANK, (int) words[0] & 0xff);
    int corners = ((int) words[0] >> 8) & 3;
    return new TensorMap(
        base,
        IntStream.range(0, rank).mapToObj(axis -> words[EXTENTS + axis] + 1).toList(),
        IntStream.range(0, rank)
            .mapToObj(axis -> words[STRIDES_LOW + axis] | (words[STRIDES_HIGH + axis] << 32))
            .toList(),
        take(words, BOX, corners == 0 ? rank : 2),
        take(words, ELEMENT_STRIDES, rank),
        (((int) words[0] >> 16) & 0xff) * UNIT_BYTES,
        (((int) words[0] >> 24) & 0xff) * UNIT_BYTES,
        take(words, LOWER, corners),
        take(words, UPPER, corners));
  }

  private static void put(List<Integer> values, long[] words, int first) {
    for (int at = 0; at < values.size(); at++) {
      words[first + at] = Integer.toUnsignedLong(values.get(at));
    }
  }

  private static List<Integer> take(long[] words, int first, int count) {
    return IntStream.range(first, first + count).mapToObj(at -> (int) words[at]).toList();
  }

  /**
   * Gives the rows of the box that starts at some coordinates, in the order in which they lie in
   * shared memory. A row that crosses the tensor's edge comes in parts.
   *
   * @param offsets for im2col, the filter's offset along each dimension that has a corner
   */
  public void rows(int[] start, int[] offsets, BulkCopy.RowSink sink) {
    long[] at = new long[rank()];
    for (int axis = 0; axis < at.length; axis++) {
      at[axis] = start[axis];
    }
    int rows = isIm2col() ? box.get(1) : 1;
    for (int axis = 1; axis < at.length && !isIm2col(); axis++) {
      rows *= rowsAlong(axis);
    }
    int width = box.get(0);
    int size = (int) elementBytes();
    int before = (int) Math.min(width, Math.max(0, -at[0]));
    int inside = (int) Math.max(0, Math.min(width, extents.get(0) - at[0]) - before);
    for (int row = 0; row < rows; row++) {
      long address = base + at[0] * size;
      boolean inBounds = inside > 0;
      for (int axis = 1; axis < at.length; axis++) {
        long index = at[axis] + (axis <= lowerCorner.size() ? offsets[axis - 1] : 0);
        inBounds &= index >= 0 && index < extents.get(axis);
        address += index * strideBytes.get(axis);
      }
      if (inBounds) {
        if (before > 0) {
          sink.row(address, before * size, false);
        }
        sink.row(address + (long) before * size, inside * size, true);
        if (before + inside < width) {
          sink.row(
              address + (long) (before + inside) * size, (width - before - inside) * size, false);
        }
      } else {
        sink.row(address, width * size, false);
      }
      advance(start, at);
    }
  }

  /** Moves to the next row: through the box, or for im2col through the padded images. */
  private void advance(int[] start, long[] at) {
    for (int axis = 1; axis < at.length; axis++) {
      at[axis] += elementStrides.get(axis);
      if (!isIm2col()) {
        if (at[axis] < (long) start[axis] + box.get(axis)) {
          return;
        }
        at[axis] = start[axis];
      } else if (axis > lowerCorner.size()
          || at[axis] < extents.get(axis) + upperCorner.get(axis - 1)) {
        return;
      } else {
        at[axis] = lowerCorner.get(axis - 1);
      }
    }
  }
}
