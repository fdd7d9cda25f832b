package dev.warpsweep.workload;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes a first workload for a kernel: a thread for each element, and a sweep of block sizes. */
public final class Draft {
  private static final Pattern SECOND_DIMENSION =
      Pattern.compile("(threadIdx|blockIdx)\\s*\\.\\s*y");
  private static final Pattern DEFAULTED_MACRO =
      Pattern.compile("#\\s*ifndef\\s+(\\w+)\\s+#\\s*define\\s+\\1[ \\t]+(0|[1-9]\\d*)\\s");
  private static final Pattern VECTOR =
      Pattern.compile("(u?)(char|short|int|longlong|float|double|half|__half)([1-4])");

  private final Declaration kernel;
  private final boolean planar;
  private final Map<String, String> params = new LinkedHashMap<>();
  private final List<String> macros = new ArrayList<>();
  private final Set<String> typeParameters = new HashSet<>();

  public Draft(Declaration kernel, String source) {
    this.kernel = kernel;
    planar = SECOND_DIMENSION.matcher(kernel.body()).find();
    params.put("N", planar ? "512" : "1048576");
    params.put("BX", planar ? "[8, 16, 32]" : "[64, 128, 256, 512, 1024]");
    if (planar) {
      params.put("BY", "[8, 16, 32]");
    }
    for (Declaration.Parameter parameter : kernel.templateParameters()) {
      boolean isType = parameter.type().matches("typename|class");
      params.putIfAbsent(
          parameter.name(), isType ? "float" : parameter.type().equals("bool") ? "true" : "16");
      if (isType) {
        typeParameters.add(parameter.name());
      }
    }
    DEFAULTED_MACRO
        .matcher(source)
        .results()
        .forEach(
            macro -> {
              macros.add(macro.group(1));
              params.put(macro.group(1), macro.group(2));
            });
  }

  /** The file's text. {@code sourcePath} leads from that file to the kernel's. */
  public String yaml(String sourcePath) {
    List<String> lines = new ArrayList<>();
    lines.add(
        "# A first guess from the kernel's signature. Check the sizes and the grid against your launch.");
    String template =
        kernel.templateParameters().stream()
            .map(Declaration.Parameter::name)
            .collect(Collectors.joining(", "));
    lines.add("kernel: " + kernel.name() + (template.isEmpty() ? "" : "<" + template + ">"));
    lines.add("source: '" + sourcePath.replace("'", "''") + "'");
    lines.add("params:  # a list is a sweep axis");
    params.forEach((name, values) -> lines.add("  " + name + ": " + values));
    lines.add("defines: " + macros + "  # the parameters that the source reads as macros");
    lines.add(
        planar ? "grid: [\"ceil_div(N, BX)\", \"ceil_div(N, BY)\"]" : "grid: ceil_div(N, BX)");
    lines.add(planar ? "block: [BX, BY]" : "block: BX");
    if (kernel.body().matches("(?s).*extern\\s+__shared__.*")) {
      lines.add("shared_bytes: 8 * BX" + (planar ? " * BY" : ""));
    }
    lines.add(kernel.parameters().isEmpty() ? "args: []" : "args:");
    kernel
        .parameters()
        .forEach(
            parameter -> lines.add("  - {name: " + parameter.name() + ", " + describe(parameter)));
    return String.join("\n", lines) + "\n";
  }

  /** The rest of an argument's line. */
  private String describe(Declaration.Parameter parameter) {
    String count = planar ? "N * N" : "N";
    String extent = planar ? "[N, N]" : "[4096]";
    Matcher vector = VECTOR.matcher(parameter.type());
    int width = vector.matches() ? Integer.parseInt(vector.group(3)) : 1;
    String scalar =
        vector.matches()
            ? (vector.group(1).isEmpty() ? "" : "unsigned ")
                + vector.group(2).replace("longlong", "long")
            : parameter.type();
    Optional<ElementType> known = ElementType.ofCuda(scalar);
    String type = "type: " + known.map(ElementType::toString).orElse(scalar);
    if (!parameter.pointer() && scalar.matches("cuda(Texture|Surface)Object_t")) {
      return "type: float32, "
          + (scalar.contains("Texture") ? "texture: " : "surface: ")
          + extent
          + "}";
    } else if (known.isEmpty() && !typeParameters.contains(scalar)) {
      return parameter.pointer()
          ? "type: uint8, count: 16 * " + count + "}  # to do: the bytes of your array of " + scalar
          : "fields: []}  # to do: the fields of " + scalar + ", or its type and value";
    } else if (parameter.pointer()) {
      return type
          + ", count: "
          + (width > 1 ? width + " * " : "")
          + count
          + (parameter.constant() ? ", fill: random}" : "}");
    }
    String value =
        known.filter(whole -> !whole.isFloat() && whole.bytes() >= Integer.BYTES).isPresent()
            ? "N"
            : "1";
    return type + ", value: " + (width > 1 ? Collections.nCopies(width, value) : value) + "}";
  }
}
