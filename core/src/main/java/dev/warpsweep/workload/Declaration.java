package dev.warpsweep.workload;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A kernel as its source declares it. The compiler's output has no names for the parameters, so
 * this reads the text; it does not expand macros.
 *
 * @param body the text between its braces
 */
public record Declaration(
    String name, List<Parameter> templateParameters, List<Parameter> parameters, String body) {
  private static final Pattern COMMENT = Pattern.compile("//.*|/\\*[\\s\\S]*?(?:\\*/|\\z)");
  private static final Pattern ATTRIBUTE =
      Pattern.compile(
          "(__launch_bounds__|__maxnreg__|__cluster_dims__)\\s*\\((?:[^()]++|\\([^()]*+\\))*+\\)");
  private static final Pattern KERNEL =
      Pattern.compile(
          "(?:template\\s*<([^;{}]{0,2000}?)>[\\w\\s]{0,200}?)?__global__[\\w\\s]{0,200}?\\b(\\w++)\\s*\\(([^(){};]*)\\)\\s*\\{");
  private static final Pattern QUALIFIER =
      Pattern.compile("\\b(const|volatile|struct|__restrict(__)?|__grid_constant__)\\b|std::");
  private static final Pattern NAMED = Pattern.compile("(.*?\\S)\\s*\\b(\\w+)");

  /** {@code type} has no qualifiers and no star. */
  public record Parameter(String name, String type, boolean pointer, boolean constant) {}

  /** The kernels that a source defines, in order. */
  public static List<Declaration> in(String source) {
    String code = ATTRIBUTE.matcher(COMMENT.matcher(source).replaceAll(" ")).replaceAll(" ");
    return KERNEL
        .matcher(code)
        .results()
        .map(
            found ->
                new Declaration(
                    found.group(2),
                    parameters(Objects.requireNonNullElse(found.group(1), "")),
                    parameters(found.group(3)),
                    code.substring(found.end(), endOfBody(code, found.end()))))
        .toList();
  }

  private static int endOfBody(String code, int start) {
    int end = start;
    for (int depth = 1; depth > 0 && end < code.length(); end++) {
      depth += code.charAt(end) == '{' ? 1 : code.charAt(end) == '}' ? -1 : 0;
    }
    return end;
  }

  private static List<Parameter> parameters(String list) {
    List<Parameter> parameters = new ArrayList<>();
    for (String text : list.split(",(?![^<>]*>)")) {
      String bare =
          QUALIFIER
              .matcher(text.split("[=\\[]", -1)[0])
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
                text.contains("*") || text.contains("["),
                text.matches("(?s)[^*]*\\bconst\\b.*")));
      }
    }
    return parameters;
  }
}
