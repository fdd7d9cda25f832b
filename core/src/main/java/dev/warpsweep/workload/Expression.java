package dev.warpsweep.workload;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Spelling;
import dev.warpsweep.io.yaml.Scalars;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * C arithmetic over named values. Whole numbers have 64 bits and never wrap; a number with a point
 * or an exponent is a double; text can only be compared. Messages have no location.
 */
public final class Expression {
  public static final int MAX_DEPTH = 64;
  public static final int MAX_LENGTH = 4096;

  private static final Pattern TOKEN =
      Pattern.compile(
          "\\s*(\\.?\\d(?:[eE][-+]|[\\w.])*+|[A-Za-z_][\\w.]*|'[^']*'|\"[^\"]*\"|&&|\\|\\||<<|>>|[<>=!]=|\\S)");
  private static final Pattern FLOAT_SUFFIX =
      Pattern.compile("^(\\d*\\.\\d*|[\\d.]+[eE][-+]?\\d+)[fF]$");
  private static final List<Set<String>> LOOSEST_FIRST =
      List.of(
          Set.of("||"),
          Set.of("&&"),
          Set.of("==", "!="),
          Set.of("<", "<=", ">", ">="),
          Set.of("<<", ">>"),
          Set.of("+", "-"),
          Set.of("*", "/", "%"));
  private static final List<String> FUNCTIONS = List.of("ceil_div", "min", "max", "sizeof");

  private interface Term {
    Object in(Map<String, ?> scope);
  }

  private final String text;
  private final Deque<String> tokens = new ArrayDeque<>();
  private final Set<String> names = new LinkedHashSet<>();
  private final Term root;
  private int depth;

  public Expression(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new BadInputException("the expression is longer than " + MAX_LENGTH + " characters");
    }
    this.text = text;
    TOKEN.matcher(text).results().forEach(token -> tokens.add(token.group(1)));
    root = conditional();
    if (!tokens.isEmpty()) {
      throw unexpected("an operator");
    }
  }

  /** The names that it reads. */
  public Set<String> names() {
    return Collections.unmodifiableSet(names);
  }

  /** A {@link Long}, {@link Double} or {@link String}. */
  public Object value(Map<String, ?> scope) {
    try {
      return root.in(scope);
    } catch (ArithmeticException e) {
      boolean byZero = String.valueOf(e.getMessage()).contains("zero");
      throw new BadInputException(
          "'" + text + "' " + (byZero ? "divides by zero" : "does not fit in 64 bits"), e);
    }
  }

  public long whole(Map<String, ?> scope) {
    return Arithmetic.whole(value(scope));
  }

  public boolean holds(Map<String, ?> scope) {
    return whole(scope) != 0;
  }

  private Term conditional() {
    enter();
    Term term = binary(0);
    if (take("?")) {
      Term condition = term;
      Term then = conditional();
      expect(":");
      Term otherwise = conditional();
      term = scope -> (isTrue(condition, scope) ? then : otherwise).in(scope);
    }
    depth--;
    return term;
  }

  private Term binary(int level) {
    if (level == LOOSEST_FIRST.size()) {
      return operand();
    }
    Term term = binary(level + 1);
    while (!tokens.isEmpty() && LOOSEST_FIRST.get(level).contains(tokens.element())) {
      String operator = tokens.remove();
      term = combine(operator, term, binary(level + 1));
    }
    return term;
  }

  private static Term combine(String operator, Term left, Term right) {
    return switch (operator) {
      case "&&" -> scope -> isTrue(left, scope) && isTrue(right, scope) ? 1L : 0L;
      case "||" -> scope -> isTrue(left, scope) || isTrue(right, scope) ? 1L : 0L;
      default -> scope -> Arithmetic.apply(operator, left.in(scope), right.in(scope));
    };
  }

  private Term operand() {
    String token = tokens.isEmpty() ? " " : tokens.element();
    char first = token.charAt(0);
    if (take("-") || take("+") || take("!")) {
      enter();
      Term term = combine(first == '!' ? "==" : token, scope -> 0L, operand());
      depth--;
      return term;
    } else if (take("(")) {
      Term term = conditional();
      expect(")");
      return term;
    } else if (token.length() > 1 && (first == '\'' || first == '"')) {
      tokens.remove();
      return scope -> token.substring(1, token.length() - 1);
    } else if (!Character.isLetterOrDigit(first) && first != '_' && first != '.') {
      throw unexpected("a number or a name");
    }
    tokens.remove();
    if (take("(")) {
      return call(token);
    }
    Object literal = Scalars.typed(FLOAT_SUFFIX.matcher(token).replaceFirst("$1"));
    if (!(literal instanceof String)) {
      return scope -> Arithmetic.operand(literal);
    } else if (Character.isDigit(first)) {
      throw new BadInputException("found '" + token + "', expected a number in plain digits");
    }
    names.add(token);
    return scope -> {
      Object value = scope.get(token);
      if (value == null) {
        throw new BadInputException(Spelling.unknown("name", token, scope.keySet()));
      }
      return Arithmetic.operand(value);
    };
  }

  private Term call(String function) {
    if (!FUNCTIONS.contains(function)) {
      throw new BadInputException(Spelling.unknown("function", function, FUNCTIONS));
    } else if (function.equals("sizeof")) {
      return sizeOf();
    }
    Term term = conditional();
    expect(",");
    do {
      term = combine(function, term, conditional());
    } while (!function.equals("ceil_div") && take(","));
    expect(")");
    return term;
  }

  /** Of a type's name, or of a parameter that holds one. */
  private Term sizeOf() {
    List<String> words = new ArrayList<>();
    while (!tokens.isEmpty() && tokens.element().matches("\\w+")) {
      words.add(tokens.remove());
    }
    expect(")");
    String name = String.join(" ", words);
    Optional<ElementType> type = ElementType.find(name);
    if (type.isPresent()) {
      return scope -> (long) type.get().bytes();
    }
    names.add(name);
    return scope -> {
      String held = String.valueOf(scope.get(name));
      return (long)
          ElementType.find(held)
              .orElseThrow(
                  () ->
                      new BadInputException("sizeof: found '" + held + "', expected a scalar type"))
              .bytes();
    };
  }

  private static boolean isTrue(Term term, Map<String, ?> scope) {
    return Arithmetic.whole(term.in(scope)) != 0;
  }

  private void enter() {
    if (++depth > MAX_DEPTH) {
      throw new BadInputException("the expression nests deeper than " + MAX_DEPTH + " levels");
    }
  }

  private boolean take(String token) {
    return token.equals(tokens.peek()) && tokens.remove(token);
  }

  private void expect(String token) {
    if (!take(token)) {
      throw unexpected("'" + token + "'");
    }
  }

  private BadInputException unexpected(String expected) {
    String found = tokens.isEmpty() ? "its end" : "'" + tokens.element() + "'";
    // In [ceil_div(N, T)] and {count: min(A, B)}, YAML has cut the expression at the comma.
    String hint = expected.equals("','") ? " (inside [ ], quote a value that has a comma)" : "";
    return new BadInputException(
        "in '" + text + "': found " + found + ", expected " + expected + hint);
  }
}
