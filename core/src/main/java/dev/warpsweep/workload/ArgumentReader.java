package dev.warpsweep.workload;

import dev.warpsweep.io.yaml.Entry;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Reads the arguments of a variant's launches, and gathers the buffers that they name. */
final class ArgumentReader {
  private static final int MAX_BYTES = 32764;
  private static final int MAX_NESTING = 8;
  private static final List<String> SCALAR_KEYS =
      List.of(
          "name", "type", "value", "count", "texture", "surface", "file", "points_to", "fields");

  private record Laid(Argument argument, int alignment) {}

  private final Function<String, DataFile> files;
  private final List<Allocation> buffers = new ArrayList<>();
  private final Map<String, Laid> declared = new LinkedHashMap<>();

  ArgumentReader(Function<String, DataFile> files) {
    this.files = files;
  }

  /** Reads a module variable, which may point into the buffers read so far. */
  Allocation constant(Entry entry, VariantScope scope) {
    return new AllocationReader(scope, files, buffers).read(entry, false);
  }

  List<Allocation> buffers() {
    return List.copyOf(buffers);
  }

  /** Reads one list of arguments. Later lists may name its buffers, and its values too. */
  List<Argument> read(List<Entry> entries, VariantScope scope) {
    Set<String> described = new HashSet<>();
    List<Argument> arguments = new ArrayList<>();
    for (Entry entry : entries) {
      Laid laid = lay(entry, 0, scope);
      String name = laid.argument().name();
      if (!isReference(entry) && entry.has("name")) {
        if (!described.add(name)) {
          throw entry.error("the name '" + name + "' is given twice");
        }
        declared.put(name, laid);
      }
      arguments.add(laid.argument());
    }
    return List.copyOf(arguments);
  }

  private static boolean isReference(Entry entry) {
    return !entry.isMap() || entry.map().keySet().equals(Set.of("name"));
  }

  private Laid lay(Entry entry, int nesting, VariantScope scope) {
    if (isReference(entry)) {
      String name = scope.oneOf(entry.isMap() ? entry.get("name") : entry, declared.keySet());
      return Objects.requireNonNull(declared.get(name));
    } else if (entry.has("fields")) {
      return struct(entry, nesting, scope);
    } else if (entry.has("over")) {
      return mapOver(entry, scope);
    } else if (AllocationReader.describes(entry)) {
      Allocation buffer = new AllocationReader(scope, files, buffers).read(entry, true);
      if (entry.has("tensor_map")) {
        return map(entry, buffer.name(), indexOf(buffer, entry), scope);
      }
      List<Argument.Part> parts = List.of(new Argument.Reference(0, indexOf(buffer, entry)));
      return new Laid(new Argument(buffer.name(), Long.BYTES, parts), Long.BYTES);
    }
    entry.allowOnly(SCALAR_KEYS);
    if (!entry.has("value")) {
      throw entry.error(
          "expected one of the keys value, count, texture, surface, file, points_to or fields");
    }
    ElementType type = scope.word(entry.get("type"), ElementType::named);
    List<Argument.Part> parts = new ArrayList<>();
    for (Entry value : entry.list("value")) {
      parts.add(new Argument.Scalar(parts.size() * type.bytes(), type, scope.bits(value, type)));
    }
    return new Laid(
        new Argument(nameOf(entry), parts.size() * type.bytes(), List.copyOf(parts)), type.bytes());
  }

  /** A tensor map over a buffer that is described earlier. */
  private Laid mapOver(Entry entry, VariantScope scope) {
    entry.allowOnly(
        Stream.concat(TensorMapArgument.KEYS.stream(), Stream.of("name", "over")).toList());
    List<String> names = buffers.stream().map(Allocation::name).toList();
    int index = names.indexOf(scope.oneOf(entry.get("over"), Set.copyOf(names)));
    long span = TensorMapArgument.span(entry, scope);
    if (buffers.get(index).image() != null || span > buffers.get(index).count()) {
      throw entry
          .get("over")
          .error("expected a buffer of at least the " + span + " elements that the map spans");
    }
    return map(entry, nameOf(entry), index, scope);
  }

  private Laid map(Entry entry, String name, int buffer, VariantScope scope) {
    TensorMapArgument map = TensorMapArgument.read(entry, buffers.get(buffer).type(), scope);
    List<Argument.Part> parts = List.of(new Argument.Tensor(0, buffer, map));
    return new Laid(new Argument(name, TensorMapArgument.BYTES, parts), TensorMapArgument.BYTES);
  }

  /** Lays fields out as C does. */
  private Laid struct(Entry entry, int nesting, VariantScope scope) {
    entry.allowOnly(List.of("name", "fields", "align"));
    int alignment =
        entry.find("align").map(align -> scope.whole(align, 1, 128)).orElse(1L).intValue();
    if (Integer.bitCount(alignment) != 1) {
      throw entry.get("align").error("found " + alignment + ", expected a power of two");
    } else if (nesting > MAX_NESTING) {
      throw entry.error("structs nest deeper than " + MAX_NESTING + " levels");
    }
    int size = 0;
    List<Argument.Part> parts = new ArrayList<>();
    for (Entry field : entry.list("fields")) {
      Laid laid = lay(field, nesting + 1, scope);
      size = roundUp(size, laid.alignment());
      for (Argument.Part part : laid.argument().parts()) {
        parts.add(part.moved(size));
      }
      size += laid.argument().size();
      alignment = Math.max(alignment, laid.alignment());
      if (size > MAX_BYTES) {
        throw entry.error("larger than the " + MAX_BYTES + " bytes that a kernel can be passed");
      }
    }
    // An empty struct, such as a functor, still takes a byte.
    return new Laid(
        new Argument(nameOf(entry), roundUp(Math.max(size, 1), alignment), List.copyOf(parts)),
        alignment);
  }

  private int indexOf(Allocation buffer, Entry entry) {
    if (!buffers.contains(buffer)) {
      if (buffers.stream().anyMatch(other -> other.name().equals(buffer.name()))) {
        throw entry.error("a different buffer is already named '" + buffer.name() + "'");
      }
      buffers.add(buffer);
    }
    return buffers.indexOf(buffer);
  }

  private static String nameOf(Entry entry) {
    return entry.find("name").map(Entry::text).orElse("");
  }

  private static int roundUp(int bytes, int alignment) {
    return (bytes + alignment - 1) / alignment * alignment;
  }
}
