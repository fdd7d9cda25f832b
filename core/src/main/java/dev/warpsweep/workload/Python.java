package dev.warpsweep.workload;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Spelling;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Translates the Python of a T1 file into a workload's {@link Expression}. Nothing in it is run.
 * Python's {@code /} does not round, so each number is carried as a fraction.
 */
final class Python {
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\s*(\\.?\\d(?:[eE][-+]|[\\w.])*+|[A-Za-z_][\\w.]*|'[^']*'|\"[^\"]*\"|\\*\\*|//|<<|>>|[<>=!]=|\\S)");
  private static final Set<String> COMPARISONS = Set.of("==", "!=", "<", "<=", ">", ">=");
  private static final int MAX_ITEMS = 100_000;
  private static final String ONE = "1";

  /** A list if it has {@code items}; otherwise {@code top / bottom}. */
  private record Value(String top, String bottom, @Nullable List<Value> items) {
    static Value of(String top, String bottom) {
      if (top.length() + bottom.length() > Expression.MAX_LENGTH) {
        throw new BadInputException("the expression is too long");
      }
      return new Value(top, bottom, null);
    }

    static Value of(String whole) {
      return of(whole, ONE);
    }

    static Value of(List<Value> items) {
      if (items.size() > MAX_ITEMS) {
        throw new BadInputException("found a list of more than " + MAX_ITEMS + " values");
      }
      return new Value("", ONE, items);
    }

    String truncated() {
      if (items != null) {
        throw new BadInputException("found a list, expected a number");
      }
      return bottom.equals(ONE) ? top : "(" + top + "/" + bottom + ")";
    }

    String over(Value other) {
      return times(items == null ? top : truncated(), other.bottom);
    }

    List<Value> list() {
      if (items == null) {
        throw new BadInputException("found " + top + ", expected a list");
      }
      return items;
    }

    long constant() {
      return new Expression(truncated()).whole(Map.of());
    }
  }

  private final String text;
  private final Map<String, List<String>> lists;
  private final Deque<String> tokens = new ArrayDeque<>();
  private int depth;

  private Python(String text, Map<String, List<String>> lists) {
    this.text = text;
    this.lists = lists;
    TOKEN.matcher(text).results().forEach(token -> tokens.add(token.group(1)));
  }

  /** {@code lists} holds what can be indexed, or given alone to {@code min} and {@code max}. */
  static String translate(String text, Map<String, List<String>> lists) {
    return new Python(text, lists).whole().truncated();
  }

  /** The values of a list such as {@code [1, 2] + list(range(32, 129, 32))}. */
  static List<String> values(String text) {
    Value list = new Python(text, Map.of()).whole();
    return (list.items == null ? List.of(list) : list.items)
        .stream().map(item -> evaluate(item, Map.of()).toString()).toList();
  }

  private static Object evaluate(Value value, Map<String, ?> scope) {
    String number =
        value.bottom.equals(ONE) ? value.truncated() : "1.0*" + value.top + "/" + value.bottom;
    return new Expression(number).value(scope);
  }

  private Value whole() {
    Value value = conditional();
    if (!tokens.isEmpty()) {
      throw unexpected("an operator");
    }
    return value;
  }

  private Value conditional() {
    Value then = or();
    if (!take("if")) {
      return then;
    }
    String condition = or().top;
    expect("else");
    Value otherwise = nested(this::conditional);
    return Value.of(
        "(" + condition + "?" + then.over(otherwise) + ":" + otherwise.over(then) + ")",
        times(then.bottom, otherwise.bottom));
  }

  private Value or() {
    Value value = and();
    while (take("or")) {
      value = Value.of("(" + value.top + "||" + and().top + ")");
    }
    return value;
  }

  private Value and() {
    Value value = not();
    while (take("and")) {
      value = Value.of("(" + value.top + "&&" + not().top + ")");
    }
    return value;
  }

  private Value not() {
    return take("not") ? Value.of("(!" + nested(this::not).top + ")") : comparison();
  }

  /** As in Python, {@code a < b < c} means {@code a < b and b < c}. */
  private Value comparison() {
    Value left = shift();
    if (take("not")) {
      expect("in");
      return Value.of("(!" + membership(left) + ")");
    } else if (take("in")) {
      return Value.of(membership(left));
    }
    List<String> links = new ArrayList<>();
    while (!tokens.isEmpty() && COMPARISONS.contains(tokens.element())) {
      String operator = tokens.remove();
      Value right = shift();
      links.add(left.over(right) + operator + right.over(left));
      left = right;
    }
    return links.isEmpty() ? left : Value.of("(" + String.join("&&", links) + ")");
  }

  private String membership(Value value) {
    return shift().list().stream()
        .map(item -> "||" + value.over(item) + "==" + item.over(value))
        .collect(Collectors.joining("", "(0", ")"));
  }

  private Value shift() {
    Value value = sum();
    while (at("<<") || at(">>")) {
      value = Value.of("(" + value.truncated() + tokens.remove() + sum().truncated() + ")");
    }
    return value;
  }

  private Value sum() {
    Value value = product();
    while (at("+") || at("-")) {
      String operator = tokens.remove();
      Value other = product();
      value =
          value.items != null && operator.equals("+")
              ? Value.of(Stream.concat(value.items.stream(), other.list().stream()).toList())
              : Value.of(
                  "(" + value.over(other) + operator + other.over(value) + ")",
                  times(value.bottom, other.bottom));
    }
    return value;
  }

  private Value product() {
    Value value = unary();
    while (at("*") || at("/") || at("//") || at("%")) {
      String operator = tokens.remove();
      Value other = unary();
      String left = value.over(other);
      String right = other.over(value);
      String bottom = times(value.bottom, other.bottom);
      value =
          switch (operator) {
            case "*" -> Value.of(times(value.top, other.top), bottom);
            case "/" -> Value.of(left, right);
            case "//" -> floor(left, right);
            default ->
                Value.of("((" + left + "%" + right + "+" + right + ")%" + right + ")", bottom);
          };
    }
    return value;
  }

  private Value unary() {
    if (take("-")) {
      Value value = nested(this::unary);
      return Value.of("(-" + value.top + ")", value.bottom);
    }
    Value base = operand();
    if (!take("**")) {
      return base;
    }
    Value exponent = nested(this::unary);
    if (exponent.top.matches("\\d{1,2}")) {
      return Value.of("(1" + ("*" + base.truncated()).repeat((int) exponent.constant()) + ")");
    } else if (!base.top.matches("\\d+") || Long.bitCount(base.constant()) != 1) {
      throw unexpected("** to have a number on its right or a power of two on its left");
    }
    return Value.of(
        "(1<<" + Long.numberOfTrailingZeros(base.constant()) + "*" + exponent.truncated() + ")");
  }

  private Value operand() {
    if (take("[")) {
      return Value.of(items("]"));
    } else if (take("(")) {
      List<Value> items = items(")");
      return items.size() == 1 ? items.get(0) : Value.of(items);
    } else if (tokens.isEmpty() || !tokens.element().matches("(?s)[\\w.].*|['\"].+")) {
      throw unexpected("a number or a name");
    }
    String word = tokens.remove();
    if (take("(")) {
      return call(word.replaceFirst("^(math|np|numpy)\\.", ""), items(")"));
    } else if (take("[")) {
      List<String> list = lists.getOrDefault(word, List.of());
      long index = nested(this::conditional).constant();
      expect("]");
      if (index < 0 || index >= list.size()) {
        throw new BadInputException("in '" + text + "': " + word + " has no item " + index);
      }
      return Value.of("(" + list.get((int) index) + ")");
    }
    return Value.of(word.equals("True") ? "1" : word.equals("False") ? "0" : word);
  }

  private List<Value> items(String close) {
    List<Value> items = new ArrayList<>();
    while (!take(close)) {
      Value item = nested(this::conditional);
      items.addAll(take("for") ? comprehension(item) : List.of(item));
      if (!at(close)) {
        expect(",");
      }
    }
    return items;
  }

  private List<Value> comprehension(Value item) {
    String name = operand().top;
    expect("in");
    List<Value> source = nested(this::or).list();
    Expression condition = new Expression(take("if") ? nested(this::or).top : ONE);
    return source.stream()
        .map(value -> Map.of(name, evaluate(value, Map.of())))
        .filter(condition::holds)
        .map(scope -> Value.of(evaluate(item, scope).toString()))
        .toList();
  }

  private Value call(String function, List<Value> arguments) {
    if (arguments.isEmpty()) {
      throw unexpected("arguments for " + function);
    }
    Value first = arguments.get(0);
    return switch (function) {
      case "list", "tuple" -> Value.of(first.list());
      case "range" -> range(arguments.stream().mapToLong(Value::constant).toArray());
      case "int" -> Value.of(first.truncated());
      case "floor" -> floor(first.top, first.bottom);
      case "ceil" -> Value.of("ceil_div(" + first.top + "," + first.bottom + ")");
      case "min", "max" -> {
        // Alone, a parameter's name means the list of its values.
        Stream<String> listed =
            arguments.size() == 1 ? lists.getOrDefault(first.top, List.of()).stream() : Stream.of();
        List<Value> values = first.items == null ? arguments : first.items;
        yield Value.of(
            Stream.concat(values.stream().map(Value::truncated), listed)
                .collect(Collectors.joining(",", function + "(", ")")));
      }
      default ->
          throw new BadInputException(
              Spelling.unknown(
                  "function",
                  function,
                  List.of("list", "range", "int", "floor", "ceil", "min", "max")));
    };
  }

  private static Value range(long[] bounds) {
    long end = bounds[bounds.length == 1 ? 0 : 1];
    long step = bounds.length > 2 ? bounds[2] : 1;
    return Value.of(
        LongStream.iterate(
                bounds.length == 1 ? 0 : bounds[0],
                at -> step < 0 ? at > end : at < end,
                at -> at + step)
            .limit(MAX_ITEMS + 1)
            .mapToObj(at -> Value.of(Long.toString(at)))
            .toList());
  }

  private static Value floor(String top, String bottom) {
    return Value.of("(-ceil_div(-" + top + "," + bottom + "))");
  }

  private static String times(String left, String right) {
    return left.equals(ONE) ? right : right.equals(ONE) ? left : "(" + left + "*" + right + ")";
  }

  private Value nested(Supplier<Value> part) {
    if (++depth > Expression.MAX_DEPTH) {
      throw new BadInputException(
          "the expression nests deeper than " + Expression.MAX_DEPTH + " levels");
    }
    Value value = part.get();
    depth--;
    return value;
  }

  private boolean at(String token) {
    return token.equals(tokens.peek());
  }

  private boolean take(String token) {
    return at(token) && tokens.remove(token);
  }

  private void expect(String token) {
    if (!take(token)) {
      throw unexpected("'" + token + "'");
    }
  }

  private BadInputException unexpected(String expected) {
    String found = tokens.isEmpty() ? "its end" : "'" + tokens.element() + "'";
    return new BadInputException("in '" + text + "': found " + found + ", expected " + expected);
  }
}
