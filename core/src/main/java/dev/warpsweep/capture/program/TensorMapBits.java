package dev.warpsweep.capture.program;

import dev.warpsweep.trace.TensorMap;
import dev.warpsweep.workload.TensorMapArgument;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A tensor map as the hardware reads it: the first 64 bytes of a {@code CUtensorMap}. Kernels edit
 * these bits in place, so the loader must lay them out as the driver does.
 */
public final class TensorMapBits {
  public static final int WORDS = 16;
  public static final int BYTES = WORDS * Integer.BYTES;

  private static final Field ADDRESS = new Field(0, 64);
  private static final Field IM2COL = new Field(64, 1);
  private static final Field RANK_LESS_ONE = new Field(68, 3);
  private static final Field TYPE = new Field(71, 4);
  private static final Field INTERLEAVE = new Field(75, 2);
  private static final Field SWIZZLE = new Field(77, 2);
  private static final Field NAN_FILL_AND_TF32 = new Field(79, 2);
  private static final Field PROMOTION = new Field(81, 2);

  // These have one for each dimension. Strides count 16 bytes, and start with the second.
  private static final Field STRIDE_LOW = new Field(96, 32);
  private static final Field STRIDE_HIGH = new Field(224, 4);
  private static final Field EXTENT_LESS_ONE = new Field(256, 32);
  private static final Field ELEMENT_STRIDE_LESS_ONE = new Field(416, 3);
  private static final Field BOX_LESS_ONE = new Field(440, 8);

  // An im2col map has its lower and upper corner and its pixels after the first side of the box.
  private static final Field CORNERS = new Field(448, 16);
  private static final Field PIXELS_LESS_ONE = new Field(480, 10);
  private static final int STRIDE_UNIT_BYTES = 16;

  // What each code of a field stands for.
  private static final List<Integer> TYPE_BYTES = List.of(1, 2, 4, 4, 8, 8, 2, 4, 4, 8, 2, 4, 4);
  private static final List<Integer> SWIZZLE_BYTES = List.of(0, 32, 64, 128);
  private static final List<Integer> PROMOTION_BYTES = List.of(0, 64, 128, 256);

  private record Field(int firstBit, int bits) {
    Field at(int index) {
      return new Field(firstBit + index * bits, bits);
    }

    long of(int[] words) {
      long value = 0;
      for (int bit = firstBit + bits - 1; bit >= firstBit; bit--) {
        value = (value << 1) | ((words[bit / Integer.SIZE] >>> (bit % Integer.SIZE)) & 1);
      }
      return value;
    }

    void set(int[] words, long value) {
      for (int bit = firstBit; bit < firstBit + bits; bit++) {
        words[bit / Integer.SIZE] |=
            (int) ((value >>> (bit - firstBit)) & 1) << (bit % Integer.SIZE);
      }
    }
  }

  private TensorMapBits() {}

  /** The words of a workload's map over the tensor at an address. */
  static int[] encode(TensorMapArgument map, long address) {
    int[] words = new int[WORDS];
    ADDRESS.set(words, address);
    IM2COL.set(words, map.corners().isEmpty() ? 0 : 1);
    RANK_LESS_ONE.set(words, map.extents().size() - 1);
    TYPE.set(words, TYPE_BYTES.indexOf(map.type().bytes()));
    SWIZZLE.set(words, SWIZZLE_BYTES.indexOf(map.swizzleBytes()));
    PROMOTION.set(words, PROMOTION_BYTES.indexOf(map.l2PromotionBytes()));
    int rank = map.extents().size();
    for (int axis = 0; axis < rank; axis++) {
      if (axis > 0) {
        long units = map.strides().get(axis) * map.type().bytes() / STRIDE_UNIT_BYTES;
        STRIDE_LOW.at(axis - 1).set(words, units);
        STRIDE_HIGH.at(axis - 1).set(words, units >>> Integer.SIZE);
      }
      EXTENT_LESS_ONE.at(axis).set(words, map.extents().get(axis) - 1);
      ELEMENT_STRIDE_LESS_ONE.at(axis).set(words, map.elementStrides().get(axis) - 1);
    }
    for (int axis = 0; axis < map.box().size(); axis++) {
      Field side = axis > 0 && !map.corners().isEmpty() ? PIXELS_LESS_ONE : BOX_LESS_ONE.at(axis);
      side.set(words, map.box().get(axis) - 1);
    }
    for (int which = 0; which < map.corners().size(); which++) {
      for (int axis = 0; axis < rank - 2; axis++) {
        cornerField(which, rank).at(axis).set(words, map.corners().get(which).get(axis));
      }
    }
    return words;
  }

  /**
   * Reads a map. Its base is the address that the kernel sees.
   *
   * @throws IllegalArgumentException with a phrase for the map, if it is none that can be used
   */
  public static TensorMap decode(int[] words) {
    boolean im2col = IM2COL.of(words) != 0;
    int rank = (int) RANK_LESS_ONE.of(words) + 1;
    int type = (int) TYPE.of(words);
    if (ADDRESS.of(words) == 0 || rank > 5 || type >= TYPE_BYTES.size() || (im2col && rank < 3)) {
      throw new IllegalArgumentException("bytes that are no tensor map");
    } else if (INTERLEAVE.of(words) != 0) {
      throw new IllegalArgumentException(
          "an interleaved tensor map, which warpsweep does not support");
    }
    List<Long> strideBytes = new ArrayList<>(List.of((long) TYPE_BYTES.get(type)));
    for (int axis = 0; axis < rank - 1; axis++) {
      long high = STRIDE_HIGH.at(axis).of(words) << Integer.SIZE;
      strideBytes.add((high | STRIDE_LOW.at(axis).of(words)) * STRIDE_UNIT_BYTES);
    }
    List<Integer> box = sizes(BOX_LESS_ONE, words, rank);
    return new TensorMap(
        ADDRESS.of(words),
        IntStream.range(0, rank).mapToObj(axis -> EXTENT_LESS_ONE.at(axis).of(words) + 1).toList(),
        strideBytes,
        im2col ? List.of(box.get(0), (int) PIXELS_LESS_ONE.of(words) + 1) : box,
        sizes(ELEMENT_STRIDE_LESS_ONE, words, rank),
        SWIZZLE_BYTES.get((int) SWIZZLE.of(words)),
        PROMOTION_BYTES.get((int) PROMOTION.of(words)),
        im2col ? corner(words, 0, rank) : List.of(),
        im2col ? corner(words, 1, rank) : List.of());
  }

  /** Whether a copy fills with NaN or rounds to TF32, and so delivers other bits than it reads. */
  public static boolean changesValues(int[] words) {
    return NAN_FILL_AND_TF32.of(words) != 0;
  }

  private static Field cornerField(int which, int rank) {
    return new Field(CORNERS.at(which).firstBit, TensorMapArgument.im2colBits(rank));
  }

  private static List<Integer> corner(int[] words, int which, int rank) {
    Field first = cornerField(which, rank);
    int unused = Integer.SIZE - first.bits;
    return IntStream.range(0, rank - 2)
        .mapToObj(axis -> ((int) first.at(axis).of(words) << unused) >> unused)
        .toList();
  }

  private static List<Integer> sizes(Field lessOne, int[] words, int rank) {
    return IntStream.range(0, rank).mapToObj(axis -> (int) lessOne.at(axis).of(words) + 1).toList();
  }
}
