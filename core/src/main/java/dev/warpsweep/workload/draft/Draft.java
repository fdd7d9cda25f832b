package dev.warpsweep.workload.draft;

import dev.warpsweep.workload.ElementType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes a first workload for a kernel: a thread for each element, and a sweep of block sizes. */
public final class Draft {
  private static final Pattern MACRO =
      Pattern.compile(
          "(?:#\\s*ifndef\\s+(\\w+)\\s+)?#\\s*define\\s+(\\w+)[ \\t]+(0|[1-9]\\d*)[ \\t]*(?=\\R)");
  private static final Pattern CONSTANT =
      Pattern.compile("\\bconst(?:expr)?\\b[\\w ]{1,40} (\\w+) *= *([1-9]\\d*)[uU]? *;");
  private static final Pattern CAPITALS = Pattern.compile("\\b[A-Z][A-Z\\d_]+\\b");

  /** By the dimensions of the data: N, for about a million elements or fewer. */
  private static final List<String> SIZES = List.of("1048576", "512", "128");

  /** By the dimensions of the block: its sides to sweep, and those of a tile that is a cube. */
  private static final List<List<String>> SIDES =
      List.of(
          List.of("[64, 128, 256, 512, 1024]"),
          List.of("[8, 16, 32]", "[8, 16, 32]"),
          List.of("[8, 32]", "[4, 8]", "[1, 4]"));

  private static final List<String> TILES = List.of(SIDES.get(0).get(0), "[8, 16, 32]", "[4, 8]");

  private final Declaration kernel;
  private final Map<String, String> params = new LinkedHashMap<>();
  private final List<String> macros = new ArrayList<>();
  private final Map<String, String> fixed = new LinkedHashMap<>();
  private final Set<String> typeParameters = new HashSet<>();
  private final SourceTypes types;
  private final int dataDimensions;

  /** The block's extents: parameters of the draft's own, or the kernel's tile size. */
  private final List<String> block = new ArrayList<>();

  public Draft(Declaration kernel, SourceText source) {
    this.kernel = kernel;
    String code = source.withHeaders();
    int dimensions =
        bodyHas("threadIdx\\s*\\.\\s*z") ? 3 : bodyHas("(threadIdx|blockIdx)\\s*\\.\\s*y") ? 2 : 1;
    params.put("N", "");
    kernel.templateParameters().forEach(this::addTemplateParameter);
    readConstants(code);
    Map<String, String> constants = new LinkedHashMap<>(fixed);
    constants.putAll(params);
    types = new SourceTypes(code, constants, typeParameters);
    dataDimensions = dimensions == 1 && hasRows() ? 2 : dimensions;
    params.replace("N", "", fixed.getOrDefault("N", SIZES.get(dataDimensions - 1)));

    Optional<String> tile = tileSize(code);
    tile.filter(name -> !params.containsKey(name) && !fixed.containsKey(name))
        .ifPresent(macros::add);
    for (int axis = 0; axis < dimensions; axis++) {
      String side = tile.orElse("B" + "XYZ".charAt(axis));
      block.add(side);
      params.put(
          side,
          tile.isEmpty()
              ? SIDES.get(dimensions - 1).get(axis)
              : fixed.containsKey(side)
                  ? fixed.get(side)
                      + "  # to sweep it, make it a macro under #ifndef, and list it in defines"
                  : TILES.get(dimensions - 1));
    }
  }

  private void addTemplateParameter(Declaration.Parameter parameter) {
    String initial = parameter.initial();
    if (parameter.type().matches("typename|class")) {
      typeParameters.add(parameter.name());
      params.put(parameter.name(), ElementType.ofCuda(initial).isPresent() ? initial : "float");
    } else if (initial.matches("0|[1-9]\\d*|true|false")) {
      params.put(parameter.name(), initial);
    } else {
      params.putIfAbsent(parameter.name(), parameter.type().equals("bool") ? "true" : "16");
    }
  }

  /** Sorts the source's whole numbers into those that can be set from outside, and the rest. */
  private void readConstants(String code) {
    List<MatchResult> defined = MACRO.matcher(code).results().toList();
    defined.stream()
        .filter(macro -> !macro.group(2).equals(macro.group(1)))
        .forEach(macro -> fixed.put(macro.group(2), macro.group(3)));
    for (MatchResult macro : defined) {
      String name = macro.group(2);
      // A header's guard is named nowhere but in its #ifndef and its #define.
      if (!fixed.containsKey(name)
          && !macros.contains(name)
          && Pattern.compile("\\b" + name + "\\b").matcher(code).results().limit(3).count() == 3) {
        macros.add(name);
        params.put(name, macro.group(3));
      }
    }
    CONSTANT.matcher(code).results().forEach(each -> fixed.put(each.group(1), each.group(2)));
  }

  /** Whether the kernel multiplies by N or a whole number that it is passed: a row's length. */
  private boolean hasRows() {
    String lengths =
        kernel.parameters().stream()
            .filter(
                parameter ->
                    types.of(parameter) instanceof SourceTypes.Numbers numbers
                        && !numbers.element().isFloat())
            .map(parameter -> "|" + parameter.name())
            .collect(Collectors.joining("", "(N", ")"));
    return bodyHas(
        "[A-Za-z_)]\\w*\\s*\\*\\s*NAME\\b|\\bNAME\\s*\\*\\s*[A-Za-z_(]".replace("NAME", lengths));
  }

  /** The name by which the kernel steps from block to block, or sizes a square tile. */
  private Optional<String> tileSize(String code) {
    // A name in capitals that the file never sets is one that its compiler's command line did.
    Stream<String> unset =
        CAPITALS
            .matcher(kernel.body())
            .results()
            .map(MatchResult::group)
            .distinct()
            .filter(name -> !mentions(code, "define\\s+" + name + "\\b|\\bint\\s+" + name + "\\b"));
    return Stream.concat(Stream.concat(params.keySet().stream(), fixed.keySet().stream()), unset)
        .filter(name -> kernel.parameters().stream().noneMatch(each -> each.name().equals(name)))
        .filter(
            name ->
                bodyHas(
                    "blockIdx\\.x\\s*\\*\\s*(\\([\\w ]+\\)\\s*)?NAME\\b|\\bNAME\\s*\\*\\s*blockIdx\\.x|__shared__[^;]*\\[NAME]\\[NAME\\b"
                        .replace("NAME", name)))
        .findFirst();
  }

  private boolean bodyHas(String pattern) {
    return mentions(kernel.body(), pattern);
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
    lines.add(
        "kernel: "
            + kernel.scope()
            + kernel.name()
            + (template.isEmpty() ? "" : "<" + template + ">"));
    lines.add("source: '" + sourcePath.replace("'", "''") + "'");
    lines.add("params:  # a list is a sweep axis");
    params.forEach((name, values) -> lines.add("  " + name + ": " + values));
    lines.add("defines: " + macros + "  # the parameters that the source reads as macros");
    lines.add("grid: " + grid());
    lines.add("block: " + (block.size() > 1 ? block : block.get(0)));
    if (bodyHas("extern\\s+__shared__")) {
      lines.add("shared_bytes: 8 * " + String.join(" * ", block));
    }
    lines.add(kernel.parameters().isEmpty() ? "args: []" : "args:");
    DraftArguments arguments =
        new DraftArguments(
            String.join(" * ", Collections.nCopies(dataDimensions, "N")),
            block.size() > 1 ? Collections.nCopies(block.size(), "N").toString() : "[4096]",
            typeParameters);
    for (Declaration.Parameter parameter : kernel.parameters()) {
      arguments
          .lines(parameter.name(), types.of(parameter))
          .forEach(line -> lines.add("  " + line));
    }
    return String.join("\n", lines) + "\n";
  }

  private String grid() {
    if (block.size() > 1) {
      return block.stream().map(side -> "\"ceil_div(N, " + side + ")\"").toList().toString();
    }
    String side = "(blockDim\\.x|" + block.get(0) + ")";
    boolean blockPerRow =
        dataDimensions == 2
            && bodyHas("blockIdx\\.x")
            && !bodyHas("blockIdx\\.x[^;+]*" + side + "|" + side + "[^;+]*blockIdx\\.x");
    return blockPerRow ? "N  # a block for each row" : "ceil_div(N, " + block.get(0) + ")";
  }
}
