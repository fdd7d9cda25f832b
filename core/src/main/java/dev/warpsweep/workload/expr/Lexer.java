package dev.warpsweep.workload.expr;

import dev.warpsweep.BadInputException;
import dev.warpsweep.io.yaml.Scalars;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** The tokens of an expression in C or in Python, for a parser to take one by one. */
public final class Lexer {
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\.?\\d(?:[eE][-+]|[\\w.])*+|[A-Za-z_][\\w.]*|'[^']*'|\"[^\"]*\"|&&|\\|\\||\\*\\*|//|<<|>>|[<>=!]=|\\S");
  private static final Pattern FLOAT_SUFFIX =
      Pattern.compile("^(\\d*\\.\\d*|[\\d.]+[eE][-+]?\\d+)[fF]$");

  private final String text;
  private final Deque<String> tokens = new ArrayDeque<>();
  private int depth;

  public Lexer(String text) {
    this.text = text;
    TOKEN.matcher(text).results().forEach(token -> tokens.add(token.group()));
  }

  /** The next token; empty at the end. */
  public String peek() {
    return tokens.isEmpty() ? "" : tokens.element();
  }

  public boolean at(Collection<String> any) {
    return any.contains(peek());
  }

  public String next() {
    return tokens.remove();
  }

  public boolean take(String token) {
    return peek().equals(token) && tokens.remove(token);
  }

  public void expect(String token) {
    if (!take(token)) {
      // In [ceil_div(N, T)] and {count: min(A, B)}, YAML has cut the expression at the comma.
      String hint = token.equals(",") ? " (inside [ ], quote a value that has a comma)" : "";
      throw unexpected("'" + token + "'" + hint);
    }
  }

  /** Takes a number, a text in quotes or a name. */
  public Term atom() {
    if (!peek().matches("(?s)[\\w.].*|['\"].+")) {
      throw unexpected("a number or a name");
    }
    String token = next();
    if (token.startsWith("'") || token.startsWith("\"")) {
      return new Term.Literal(token.substring(1, token.length() - 1));
    }
    Object literal = Scalars.typed(FLOAT_SUFFIX.matcher(token).replaceFirst("$1"));
    if (!(literal instanceof String)) {
      return new Term.Literal(literal);
    } else if (Character.isDigit(token.charAt(0))) {
      throw new BadInputException("found '" + token + "', expected a number in plain digits");
    }
    return new Term.Name(token);
  }

  /** Parses a part one level down, within {@link Expression#MAX_DEPTH}. */
  public Term nested(Supplier<Term> part) {
    if (++depth > Expression.MAX_DEPTH) {
      throw new BadInputException(
          "the expression nests deeper than " + Expression.MAX_DEPTH + " levels");
    }
    Term term = part.get();
    depth--;
    return term;
  }

  /** Parses a part that must take all that is left. */
  public Term whole(Supplier<Term> part) {
    Term term = nested(part);
    if (!tokens.isEmpty()) {
      throw unexpected("an operator");
    }
    return term;
  }

  public BadInputException unexpected(String expected) {
    String found = tokens.isEmpty() ? "its end" : "'" + peek() + "'";
    return new BadInputException("in '" + text + "': found " + found + ", expected " + expected);
  }
}
