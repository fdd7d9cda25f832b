package dev.warpsweep.workload.draft;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A kernel as its source declares it. The compiler's output has no names for the parameters, so
 * this reads the text; it does not expand macros.
 *
 * @param scope its namespaces, such as {@code img::}, or nothing
 * @param body the text between its braces
 */
public record Declaration(
    String scope,
    String name,
    List<Parameter> templateParameters,
    List<Parameter> parameters,
    String body) {
  private static final Pattern ATTRIBUTE =
      Pattern.compile(
          "(__launch_bounds__|__maxnreg__|__cluster_dims__)\\s*\\((?:[^()]++|\\([^()]*+\\))*+\\)");
  private static final Pattern KERNEL =
      Pattern.compile(
          "(?:template\\s*<([^;{}]{0,2000}?)>[\\w\\s]{0,200}?)?__global__[\\w\\s]{0,200}?\\b(\\w++)\\s*\\(([^(){};]*)\\)\\s*\\{");
  private static final Pattern NAMESPACE = Pattern.compile("\\bnamespace\\s+([\\w:]++)\\s*\\{");
  private static final Pattern QUALIFIER =
      Pattern.compile(
          "\\b(const|volatile|struct|enum|__restrict(__)?|__grid_constant__)\\b|\\b\\w++::");
  private static final Pattern ALL_BUT_FIRST_BRANCH =
      Pattern.compile("#\\s*el(?:se|if)[\\s\\S]*?#\\s*endif|#.*");
  private static final Pattern NAMED = Pattern.compile("(.*?\\S)\\s*\\b(\\w+)");

  /**
   * A parameter, or a struct's field.
   *
   * @param type has no qualifiers, no namespace and no star
   * @param initial its default, or nothing
   */
  public record Parameter(
      String name, String type, boolean pointer, boolean constant, String initial) {}

  /** The kernels that a source defines, in order; if it has none, those of its headers. */
  public static List<Declaration> in(SourceText source) {
    List<Declaration> own = in(source.own());
    return own.isEmpty() ? in(source.withHeaders()) : own;
  }

  private static List<Declaration> in(String text) {
    String code = ATTRIBUTE.matcher(text).replaceAll(" ");
    record Namespace(String name, int start, int end) {}
    List<Namespace> namespaces = new ArrayList<>();
    for (MatchResult found : NAMESPACE.matcher(code).results().toList()) {
      namespaces.add(
          new Namespace(found.group(1), found.end(), SourceText.endOfBraces(code, found.end())));
    }
    return KERNEL
        .matcher(code)
        .results()
        .map(
            found ->
                new Declaration(
                    namespaces.stream()
                        .filter(
                            around -> around.start <= found.start() && found.start() < around.end)
                        .map(around -> around.name + "::")
                        .collect(Collectors.joining()),
                    found.group(2),
                    parameters(Objects.requireNonNullElse(found.group(1), "")),
                    parameters(ALL_BUT_FIRST_BRANCH.matcher(found.group(3)).replaceAll(" ")),
                    code.substring(found.end(), SourceText.endOfBraces(code, found.end()))))
        .toList();
  }

  /** Reads declarations that commas part, each with its own type. */
  static List<Parameter> parameters(String list) {
    List<Parameter> parameters = new ArrayList<>();
    for (String text : list.split(",(?![^<>]*>)")) {
      String[] sides = text.split("=", 2);
      String bare =
          QUALIFIER
              .matcher(sides[0].split("\\[", -1)[0])
              .replaceAll(" ")
              .replace('*', ' ')
              .replaceAll("\\s+", " ")
              .strip();
      if (!bare.isEmpty() && !bare.equals("void")) {
        Matcher named = NAMED.matcher(bare);
        boolean hasName = named.matches();
        parameters.add(
            new Parameter(
                hasName ? named.group(2) : "arg" + parameters.size(),
                hasName ? named.group(1) : bare,
                sides[0].contains("*") || sides[0].contains("["),
                sides[0].matches("(?s)[^*]*\\bconst\\b.*"),
                sides.length > 1 ? sides[1].strip() : ""));
      }
    }
    return parameters;
  }
}
