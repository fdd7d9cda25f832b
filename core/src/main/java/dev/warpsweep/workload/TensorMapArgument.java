package dev.warpsweep.workload;

import dev.warpsweep.io.yaml.Entry;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The shape of a {@code CUtensorMap}. Every list has the innermost dimension first, and elements
 * out of bounds read as zero.
 *
 * @param extents one to five, in elements
 * @param strides in elements, one for each extent; the first is 1
 * @param box the elements that one copy spans along each extent; for im2col, its channels and
 *     pixels
 * @param elementStrides a copy takes every n-th element along each extent
 * @param swizzleBytes 0, 32, 64 or 128
 * @param l2PromotionBytes 0, 64, 128 or 256
 * @param corners for im2col, the lower and the upper corner; empty for a tiled map
 */
public record TensorMapArgument(
    ElementType type,
    List<Long> extents,
    List<Long> strides,
    List<Integer> box,
    List<Integer> elementStrides,
    int swizzleBytes,
    int l2PromotionBytes,
    List<List<Integer>> corners)
    implements Serializable {
  /** The size and alignment of a {@code CUtensorMap}. */
  public static final int BYTES = 128;

  static final List<String> KEYS =
      List.of(
          "tensor_map", "strides", "box", "element_strides", "swizzle", "l2_promotion", "im2col");

  private static final int MAX_EXTENTS = 5;
  private static final int MAX_BOX = 256;
  private static final int MAX_PIXELS = 1024;
  private static final int MAX_ELEMENT_STRIDE = 8;
  private static final long MAX_STRIDE = 1L << 36;
  private static final int ROW_ALIGNMENT_BYTES = 16;

  static TensorMapArgument read(Entry entry, ElementType type, VariantScope scope) {
    List<Long> extents = extents(entry, scope);
    int rank = extents.size();
    List<List<Integer>> corners =
        entry.find("im2col").map(own -> corners(own, rank, scope)).orElse(List.of());
    return new TensorMapArgument(
        type,
        extents,
        strides(entry, extents, scope),
        corners.isEmpty()
            ? ints(entry.get("box"), rank, "as in tensor_map", 1, Integer.MAX_VALUE, scope)
            : ints(entry.get("box"), 2, "the channels and the pixels", 1, Integer.MAX_VALUE, scope),
        entry
            .find("element_strides")
            .map(own -> ints(own, rank, "as in tensor_map", 1, MAX_ELEMENT_STRIDE, scope))
            .orElse(Collections.nCopies(rank, 1)),
        oneOf(entry, "swizzle", List.of(0L, 32L, 64L, 128L), scope),
        oneOf(entry, "l2_promotion", List.of(0L, 64L, 128L, 256L), scope),
        corners);
  }

  /** The elements from a tensor's first to its last. A count past 63 bits comes as the largest. */
  static long span(Entry entry, VariantScope scope) {
    List<Long> extents = extents(entry, scope);
    List<Long> strides = strides(entry, extents, scope);
    return (long)
        IntStream.range(0, extents.size())
            .mapToDouble(axis -> (extents.get(axis) - 1.0) * strides.get(axis))
            .reduce(1, Double::sum);
  }

  /** The dimensions between channels and images share 16 bits, in a corner and in an offset. */
  public static int im2colBits(int rank) {
    return Short.SIZE / (rank - 2);
  }

  /** The same tensor, as a compiler wants it copied. */
  public TensorMapArgument tiled(List<Integer> sides, int swizzle, int promotion) {
    return new TensorMapArgument(
        type,
        extents,
        strides,
        sides,
        Collections.nCopies(sides.size(), 1),
        swizzle,
        promotion,
        List.of());
  }

  private static List<Long> strides(Entry entry, List<Long> extents, VariantScope scope) {
    List<Long> strides = new ArrayList<>(List.of(1L));
    if (entry.has("strides")) {
      values(entry.get("strides"), extents.size() - 1, "one for each extent after the first")
          .forEach(stride -> strides.add(scope.whole(stride, 0, MAX_STRIDE)));
    }
    for (int axis = strides.size(); axis < extents.size(); axis++) {
      strides.add((long) ((double) strides.get(axis - 1) * extents.get(axis - 1)));
    }
    return List.copyOf(strides);
  }

  private static List<List<Integer>> corners(Entry im2col, int rank, VariantScope scope) {
    im2col.allowOnly(List.of("lower", "upper"));
    if (rank < 3) {
      throw im2col.error("needs a tensor_map of three to five extents");
    }
    int limit = 1 << (im2colBits(rank) - 1);
    return Stream.of("lower", "upper")
        .map(
            key ->
                ints(
                    im2col.get(key),
                    rank - 2,
                    "one for each extent between the first and the last",
                    -limit,
                    limit - 1,
                    scope))
        .toList();
  }

  private static List<Integer> ints(
      Entry entry, int count, String which, int least, int most, VariantScope scope) {
    return values(entry, count, which).stream()
        .map(each -> (int) scope.whole(each, least, most))
        .toList();
  }

  private static List<Entry> values(Entry entry, int count, String which) {
    if (entry.list().size() != count) {
      throw entry.error(
          "found " + entry.list().size() + " values, expected " + count + ", " + which);
    }
    return entry.list();
  }

  private static List<Long> extents(Entry entry, VariantScope scope) {
    List<Entry> items = entry.list("tensor_map");
    if (items.isEmpty() || items.size() > MAX_EXTENTS) {
      throw entry
          .get("tensor_map")
          .error("found " + items.size() + " values, expected one to five");
    }
    return items.stream().map(item -> scope.whole(item, 1, 1L << 32)).toList();
  }

  private static int oneOf(Entry entry, String key, List<Long> allowed, VariantScope scope) {
    long value = entry.find(key).map(scope::whole).orElse(0L);
    if (!allowed.contains(value)) {
      throw entry.get(key).error("found " + value + ", expected one of " + allowed);
    }
    return (int) value;
  }

  /** Why the driver's encoder refuses it, if so. */
  public Optional<String> flaw() {
    long boxRowBytes = (long) box.get(0) * type.bytes();
    if (!corners.isEmpty() && (box.get(0) > MAX_BOX || box.get(1) > MAX_PIXELS)) {
      return Optional.of("box " + box + " is past the limit of 256 channels and 1024 pixels");
    } else if (corners.isEmpty() && box.stream().anyMatch(side -> side > MAX_BOX)) {
      return Optional.of("box " + box + " is past the limit of 256 elements a side");
    } else if (boxRowBytes % ROW_ALIGNMENT_BYTES != 0
        || strides.stream()
            .skip(1)
            .anyMatch(stride -> (stride * type.bytes()) % ROW_ALIGNMENT_BYTES != 0)) {
      return Optional.of(
          "the rows of tensor_map "
              + extents
              + " and box "
              + box
              + " must be multiples of 16 bytes");
    } else if (swizzleBytes > 0 && boxRowBytes > swizzleBytes) {
      return Optional.of(
          "box " + box + " has rows wider than its swizzle of " + swizzleBytes + " bytes");
    }
    return Optional.empty();
  }
}
