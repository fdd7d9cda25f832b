package dev.warpsweep.workload;

import dev.warpsweep.io.yaml.Entry;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;

/**
 * The shape of a tiled {@code CUtensorMap} over a dense buffer. Elements out of bounds read as
 * zero.
 *
 * @param extents one to five, in elements, the innermost first
 * @param box the elements that one copy moves along each extent
 * @param swizzleBytes 0, 32, 64 or 128
 * @param l2PromotionBytes 0, 64, 128 or 256
 */
public record TensorMapArgument(
    ElementType type, List<Long> extents, List<Integer> box, int swizzleBytes, int l2PromotionBytes)
    implements Serializable {
  /** The size and alignment of a {@code CUtensorMap}. */
  public static final int BYTES = 128;

  static final List<String> KEYS = List.of("tensor_map", "box", "swizzle", "l2_promotion");

  private static final int MAX_EXTENTS = 5;
  private static final int MAX_BOX = 256;
  private static final int ROW_ALIGNMENT_BYTES = 16;

  static TensorMapArgument read(Entry entry, ElementType type, VariantScope scope) {
    List<Long> extents = extents(entry, scope);
    List<Integer> box =
        entry.get("box").list().stream()
            .map(side -> (int) scope.whole(side, 1, Integer.MAX_VALUE))
            .toList();
    if (box.size() != extents.size()) {
      throw entry
          .get("box")
          .error(
              "found " + box.size() + " values, expected " + extents.size() + ", as in tensor_map");
    }
    return new TensorMapArgument(
        type,
        extents,
        box,
        oneOf(entry, "swizzle", List.of(0L, 32L, 64L, 128L), scope),
        oneOf(entry, "l2_promotion", List.of(0L, 64L, 128L, 256L), scope));
  }

  static List<Long> extents(Entry entry, VariantScope scope) {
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

  /** Why the driver's {@code cuTensorMapEncodeTiled} refuses it, if so. */
  public Optional<String> flaw() {
    long boxRowBytes = (long) box.get(0) * type.bytes();
    if (box.stream().anyMatch(side -> side > MAX_BOX)) {
      return Optional.of("box " + box + " is past the limit of 256 elements a side");
    } else if (boxRowBytes % ROW_ALIGNMENT_BYTES != 0
        || (extents.size() > 1 && (extents.get(0) * type.bytes()) % ROW_ALIGNMENT_BYTES != 0)) {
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
