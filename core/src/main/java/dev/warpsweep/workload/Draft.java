package dev.warpsweep.workload;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a first workload for a kernel: a thread for each element, and a sweep of block sizes. */
public final class Draft {
  private static final Pattern MACRO =
      Pattern.compile(
          "(#\\s*ifndef\\s+\\w+\\s+)?#\\s*define\\s+(\\w+)[ \\t]+(0|[1-9]\\d*)[ \\t]*(?=/[/*]|\\R)");
  private static final Pattern CONSTANT =
      Pattern.compile("\\bconst(?:expr)?\\b[\\w ]{1,40} (\\w+) *= *([1-9]\\d*)[uU]? *;");
  private static final Pattern CAPITALS = Pattern.compile("\\b[A-Z][A-Z\\d_]+\\b");
  private static final Pattern VECTOR =
      Pattern.compile("(u?)(char|short|int|longlong|float|double|half|__half)([1-4])");

  private final Declaration kernel;
  private final boolean planar;
  private final Map<String, String> params = new LinkedHashMap<>();
  private final List<String> macros = new ArrayList<>();
  private final Set<String> typeParameters = new HashSet<>();

  /** The block's extent in x and y: parameters of the draft's own, or the kernel's tile size. */
  private final String width;

  private final String height;

  public Draft(Declaration kernel, String source) {
    this.kernel = kernel;
    planar = mentions(kernel.body(), "(threadIdx|blockIdx)\\s*\\.\\s*y");
    params.put("N", planar ? "512" : "1048576");
    for (Declaration.Parameter parameter : kernel.templateParameters()) {
      boolean isType = parameter.type().matches("typename|class");
      params.putIfAbsent(
          parameter.name(), isType ? "float" : parameter.type().equals("bool") ? "true" : "16");
      if (isType) {
        typeParameters.add(parameter.name());
      }
    }
    Map<String, String> fixed = new LinkedHashMap<>();
    for (MatchResult macro : MACRO.matcher(source).results().toList()) {
      if (macro.group(1) != null && mentions(macro.group(1), "\\b" + macro.group(2) + "\\b")) {
        macros.add(macro.group(2));
        params.put(macro.group(2), macro.group(3));
      } else {
        fixed.put(macro.group(2), macro.group(3));
      }
    }
    CONSTANT.matcher(source).results().forEach(each -> fixed.put(each.group(1), each.group(2)));
    // A name in capitals that the file never sets is one that its compiler's command line did.
    Stream<String> unset =
        CAPITALS
            .matcher(kernel.body())
            .results()
            .map(MatchResult::group)
            .distinct()
            .filter(
                name -> !mentions(source, "define\\s+" + name + "\\b|\\bint\\s+" + name + "\\b"));
    Optional<String> tile =
        Stream.concat(Stream.concat(params.keySet().stream(), fixed.keySet().stream()), unset)
            .filter(this::isTileSize)
            .findFirst();
    tile.filter(name -> !params.containsKey(name) && !fixed.containsKey(name))
        .ifPresent(macros::add);
    width = tile.orElse("BX");
    height = planar ? tile.orElse("BY") : width;
    for (String side : List.of(width, height)) {
      params.put(
          side,
          tile.filter(fixed::containsKey)
              .map(
                  name ->
                      fixed.get(name)
                          + "  # to sweep it, make it a macro under #ifndef, and list it in defines")
              .orElse(planar ? "[8, 16, 32]" : "[64, 128, 256, 512, 1024]"));
    }
  }

  /** Whether the kernel steps from block to block by this name, or sizes a square tile with it. */
  private boolean isTileSize(String name) {
    return mentions(
        kernel.body(),
        "blockIdx\\.x\\s*\\*\\s*NAME\\b|\\bNAME\\s*\\*\\s*blockIdx\\.x|__shared__[^;]*\\[NAME]\\[NAME\\b"
            .replace("NAME", name));
  }

  private static boolean mentions(String text, String pattern) {
    return Pattern.compile(pattern).matcher(text).find();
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
    String across = "ceil_div(N, " + width + ")";
    lines.add(
        "grid: " + (planar ? "[\"" + across + "\", \"ceil_div(N, " + height + ")\"]" : across));
    lines.add("block: " + (planar ? List.of(width, height) : width));
    if (mentions(kernel.body(), "extern\\s+__shared__")) {
      lines.add("shared_bytes: 8 * " + width + (planar ? " * " + height : ""));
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
    int lanes = vector.matches() ? Integer.parseInt(vector.group(3)) : 1;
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
          + (lanes > 1 ? lanes + " * " : "")
          + count
          + (parameter.constant() ? ", fill: random}" : "}");
    }
    String value =
        known.filter(whole -> !whole.isFloat() && whole.bytes() >= Integer.BYTES).isPresent()
            ? "N"
            : "1";
    return type + ", value: " + (lanes > 1 ? Collections.nCopies(lanes, value) : value) + "}";
  }
}
