package dev.warpsweep.workload.draft;

import dev.warpsweep.workload.draft.SourceTypes.CType;
import dev.warpsweep.workload.draft.SourceTypes.Named;
import dev.warpsweep.workload.draft.SourceTypes.Numbers;
import dev.warpsweep.workload.draft.SourceTypes.Pointer;
import dev.warpsweep.workload.draft.SourceTypes.Struct;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * Writes the arguments of a {@link Draft}.
 *
 * @param count the elements of each buffer, as an expression
 * @param extent that of each texture or surface
 * @param typeParameters the template's, which are parameters of the workload too
 */
record DraftArguments(String count, String extent, Set<String> typeParameters) {
  /** The YAML of one argument, as an item of a list. */
  List<String> lines(String name, CType type) {
    if (!(type instanceof Struct struct) || struct.fields().isEmpty()) {
      return List.of("- {name: " + name + ", " + describe(type));
    }
    List<String> lines = new ArrayList<>(List.of("- name: " + name));
    if (struct.align() > 1) {
      lines.add("  align: " + struct.align());
    }
    lines.add("  fields:");
    for (SourceTypes.Field field : struct.fields()) {
      // Two arguments may be of one struct, and each buffer needs a name of its own.
      lines(name + "_" + field.name(), aligned(field.type()))
          .forEach(line -> lines.add("    " + line));
    }
    return lines;
  }

  /** A list of values is aligned as one of them, so a vector needs a struct around it. */
  private static CType aligned(CType type) {
    if (type instanceof Numbers vector && vector.alignment() > vector.element().bytes()) {
      Numbers lanes =
          new Numbers(vector.element(), vector.count(), vector.element().bytes(), false);
      return new Struct(List.of(new SourceTypes.Field("lanes", lanes)), vector.alignment());
    }
    return type;
  }

  /** The rest of an argument's line. */
  private String describe(CType type) {
    if (type instanceof Pointer pointer) {
      return buffer(pointer.target(), pointer.constant() ? ", fill: random}" : "}");
    } else if (type instanceof Numbers numbers) {
      boolean isSize = !numbers.element().isFloat() && numbers.element().bytes() >= Integer.BYTES;
      String value = numbers.isEnum() ? "0" : isSize ? "N" : "1";
      return "type: "
          + numbers.element()
          + ", value: "
          + (numbers.count() > 1 ? Collections.nCopies(numbers.count(), value) : value)
          + "}";
    } else if (!(type instanceof Named named)) {
      return "fields: []}";
    } else if (named.isImage()) {
      return "type: float32, "
          + (named.name().contains("Texture") ? "texture: " : "surface: ")
          + extent
          + "}";
    } else {
      return typeParameters.contains(named.name())
          ? "type: " + named.name() + ", value: 1}"
          : "fields: []}  # to do: the fields of " + named.name() + ", or its type and value";
    }
  }

  private String buffer(CType element, String end) {
    if (element instanceof Numbers numbers) {
      String lanes = numbers.count() > 1 ? numbers.count() + " * " : "";
      return "type: " + numbers.element() + ", count: " + lanes + count + end;
    } else if (element instanceof Named named) {
      return typeParameters.contains(named.name())
          ? "type: " + named.name() + ", count: " + count + end
          : "type: uint8, count: 16 * "
              + count
              + "}  # to do: the bytes of your array of "
              + named.name();
    }
    return "type: uint8, count: "
        + element.bytes()
        + " * "
        + count
        + (element instanceof Pointer
            ? "}  # to do: a buffer cannot hold pointers to others"
            : "}");
  }
}
