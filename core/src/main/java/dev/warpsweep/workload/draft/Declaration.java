package dev.warpsweep.workload.draft;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A kernel as its source text declares it. The compiler says nothing of a template until it is
 * instantiated, so the text must name it and its parameters. Types are left to the compiler.
 *
 * @param scope its namespaces, such as {@code img::}, or nothing
 * @param templateParameters the tokens of each, such as {@code int TILE = 8}
 * @param parameters the tokens of each
 * @param body the text between its braces
 */
public record Declaration(
    String scope,
    String name,
    List<List<String>> templateParameters,
    List<List<String>> parameters,
    String body) {
  private static final Pattern DIRECTIVE = Pattern.compile("(?m)^[ \\t]*#(?:\\\\\\r?\\n|.)*+");
  private static final Pattern TOKEN = Pattern.compile("\\w+|::|\\S");
  private static final Pattern NOT_A_NAME =
      Pattern.compile("\\W+|__\\w+__|decltype|noexcept|requires");

  /** A kernel that only the compiler sees: one that a macro writes, or one in PTX. */
  public static Declaration named(String qualified) {
    int start = qualified.lastIndexOf(':') + 1;
    return new Declaration(
        qualified.substring(0, start), qualified.substring(start), List.of(), List.of(), "");
  }

  /** The kernels that a source defines, in order; if it has none, those of its headers. */
  public static List<Declaration> in(SourceText source) {
    List<Declaration> own = in(source.own());
    return own.isEmpty() ? in(source.withHeaders()) : own;
  }

  private static List<Declaration> in(String text) {
    String code = DIRECTIVE.matcher(text).replaceAll(" ");
    List<MatchResult> found = TOKEN.matcher(code).results().toList();
    List<String> tokens = found.stream().map(MatchResult::group).toList();
    List<Declaration> kernels = new ArrayList<>();
    List<String> scopes = new ArrayList<>();
    for (int start = 0, at = 0; at < tokens.size(); at++) {
      String token = tokens.get(at);
      List<String> head = tokens.subList(start, at);
      if (token.equals("(")) {
        at = closing(tokens, at);
      } else if (token.equals("{") && head.contains("__global__")) {
        int open = at;
        at = closing(tokens, at);
        add(
            kernels,
            String.join("", scopes),
            head,
            code.substring(found.get(open).end(), found.get(at).end()));
      } else if (token.equals("{")) {
        String name = String.join("", head.subList(head.lastIndexOf("namespace") + 1, head.size()));
        scopes.add(head.contains("namespace") && !name.isEmpty() ? name + "::" : "");
      } else if (token.equals("}") && !scopes.isEmpty()) {
        scopes.remove(scopes.size() - 1);
      }
      start = "{};".contains(token) ? at + 1 : start;
    }
    return kernels;
  }

  /** The name is the last word before a parenthesis that is no attribute's. */
  private static void add(List<Declaration> kernels, String scope, List<String> head, String body) {
    int open = 0;
    for (int at = 1; at < head.size(); at++) {
      if (head.get(at).equals("(")) {
        open = NOT_A_NAME.matcher(head.get(at - 1)).matches() ? open : at;
        at = closing(head, at);
      }
    }
    if (open > 0) {
      int template = head.subList(0, open).indexOf("template");
      kernels.add(
          new Declaration(
              scope,
              head.get(open - 1),
              template < 0 ? List.of() : items(head, template + 1),
              items(head, open),
              body));
    }
  }

  /** The comma-separated items of the list that opens at {@code open}. */
  static List<List<String>> items(List<String> tokens, int open) {
    List<List<String>> items = new ArrayList<>();
    for (int start = open + 1, at = start, angles = 0; at < tokens.size() && angles >= 0; at++) {
      String token = tokens.get(at);
      at = "({".contains(token) ? closing(tokens, at) : at;
      angles += token.equals("<") ? 1 : ">)".contains(token) ? -1 : 0;
      if ((angles < 0 || (angles == 0 && token.equals(","))) && at > start) {
        items.add(tokens.subList(start, at));
        start = at + 1;
      }
    }
    return items;
  }

  /** The bracket that closes the one at {@code open}, or the last token. */
  private static int closing(List<String> tokens, int open) {
    int at = open;
    for (int depth = 1; depth > 0 && at < tokens.size() - 1; ) {
      String token = tokens.get(++at);
      depth += "({".contains(token) ? 1 : ")}".contains(token) ? -1 : 0;
    }
    return at;
  }

  /** The arguments in a name such as {@code sgemm<64, float>}; none for a plain name. */
  public static List<String> argumentsOf(String instance) {
    List<String> tokens = TOKEN.matcher(instance).results().map(MatchResult::group).toList();
    return tokens.contains("<")
        ? items(tokens, tokens.indexOf("<")).stream().map(Declaration::spelt).toList()
        : List.of();
  }

  static String spelt(List<String> tokens) {
    return String.join(" ", tokens).replaceAll(" ?([^\\w ]) ?", "$1");
  }
}
