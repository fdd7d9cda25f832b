package dev.warpsweep.workload.t1;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Spelling;
import dev.warpsweep.workload.expr.Expression;
import dev.warpsweep.workload.expr.Lexer;
import dev.warpsweep.workload.expr.Term;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Parses the Python of a T1 file into an {@link Expression}. Nothing in it is run. */
final class PythonParser {
  private static final Set<String> COMPARISONS = Set.of("==", "!=", "<", "<=", ">", ">=");
  private static final List<Set<String>> LOOSEST_FIRST =
      List.of(Set.of("<<", ">>"), Set.of("+", "-"), Set.of("*", "/", "//", "%"));
  private static final List<String> FUNCTIONS =
      List.of("list", "tuple", "range", "int", "bool", "floor", "ceil", "min", "max");
  private static final int MAX_ITEMS = 100_000;

  private final String text;
  private final Map<String, List<Term>> lists;
  private final Lexer tokens;

  private PythonParser(String text, Map<String, List<Term>> lists) {
    this.text = text;
    this.lists = lists;
    tokens = new Lexer(text);
  }

  /** {@code lists} holds what can be indexed, or given alone to {@code min} and {@code max}. */
  static Term parse(String text, Map<String, List<Term>> lists) {
    PythonParser parser = new PythonParser(text, lists);
    return parser.tokens.whole(parser::conditional);
  }

  /** The values of a list such as {@code [1, 2] + list(range(32, 129, 32))}. */
  static List<String> values(String text) {
    Term term = parse(text, Map.of());
    return (term instanceof Term.Items list ? list.items() : List.of(term))
        .stream().map(item -> new Expression(text, item).value(Map.of()).toString()).toList();
  }

  private Term conditional() {
    Term then = or();
    if (!tokens.take("if")) {
      return then;
    }
    Term condition = or();
    tokens.expect("else");
    return new Term.Choice(condition, then, tokens.nested(this::conditional));
  }

  private Term or() {
    Term term = and();
    while (tokens.take("or")) {
      term = Term.or(term, and());
    }
    return term;
  }

  private Term and() {
    Term term = not();
    while (tokens.take("and")) {
      term = Term.and(term, not());
    }
    return term;
  }

  private Term not() {
    return tokens.take("not") ? Term.not(tokens.nested(this::not)) : comparison();
  }

  /** As in Python, {@code a < b < c} means {@code a < b and b < c}. */
  private Term comparison() {
    Term left = binary(0);
    if (tokens.take("not")) {
      tokens.expect("in");
      return Term.not(membership(left));
    } else if (tokens.take("in")) {
      return membership(left);
    }
    List<Term> links = new ArrayList<>();
    while (tokens.at(COMPARISONS)) {
      Term.Infix link = new Term.Infix(tokens.next(), left, binary(0));
      links.add(link);
      left = link.right();
    }
    return links.stream().reduce(Term::and).orElse(left);
  }

  private Term membership(Term value) {
    return itemsOf(binary(0)).stream()
        .<Term>map(item -> new Term.Infix("==", value, item))
        .reduce(Term.Literal.ZERO, Term::or);
  }

  private Term binary(int level) {
    if (level == LOOSEST_FIRST.size()) {
      return unary();
    }
    Term term = binary(level + 1);
    while (tokens.at(LOOSEST_FIRST.get(level))) {
      String operator = tokens.next();
      Term right = binary(level + 1);
      term =
          term instanceof Term.Items list && operator.equals("+")
              ? listOf(Stream.concat(list.items().stream(), itemsOf(right).stream()))
              : switch (operator) {
                case "/" -> new Term.Infix("real_div", term, right);
                case "//" -> new Term.Infix("floor_div", term, right);
                case "%" -> new Term.Infix("floor_mod", term, right);
                default -> new Term.Infix(operator, term, right);
              };
    }
    return term;
  }

  private Term unary() {
    if (tokens.take("-")) {
      return Term.negative(tokens.nested(this::unary));
    }
    Term base = operand();
    return tokens.take("**") ? new Term.Infix("pow", base, tokens.nested(this::unary)) : base;
  }

  private Term operand() {
    if (tokens.take("[")) {
      return listOf(itemsUpTo("]").stream());
    } else if (tokens.take("(")) {
      List<Term> items = itemsUpTo(")");
      return items.size() == 1 ? items.get(0) : listOf(items.stream());
    }
    Term atom = tokens.atom();
    if (atom instanceof Term.Name name && tokens.take("(")) {
      return call(name.name().replaceFirst("^(math|np|numpy)\\.", ""), itemsUpTo(")"));
    } else if (atom instanceof Term.Name name && tokens.take("[")) {
      List<Term> list = lists.getOrDefault(name.name(), List.of());
      long index = constant(tokens.nested(this::conditional));
      tokens.expect("]");
      if (index < 0 || index >= list.size()) {
        throw new BadInputException("in '" + text + "': " + name.name() + " has no item " + index);
      }
      return list.get((int) index);
    }
    return atom;
  }

  private List<Term> itemsUpTo(String close) {
    List<Term> items = new ArrayList<>();
    while (!tokens.take(close)) {
      Term item = tokens.nested(this::conditional);
      items.addAll(tokens.take("for") ? comprehension(item) : List.of(item));
      if (!tokens.peek().equals(close) && !tokens.take(",")) {
        throw tokens.unexpected("',' or '" + close + "'");
      }
    }
    return items;
  }

  private List<Term> comprehension(Term item) {
    String name = tokens.peek();
    tokens.atom();
    tokens.expect("in");
    List<Term> source = itemsOf(tokens.nested(this::or));
    Expression skipped =
        new Expression(
            text, Term.not(tokens.take("if") ? tokens.nested(this::or) : Term.Literal.ONE));
    Expression made = new Expression(text, item);
    return source.stream()
        .map(each -> Map.of(name, new Expression(text, each).value(Map.of())))
        .filter(scope -> !skipped.holds(scope))
        .<Term>map(scope -> new Term.Literal(made.value(scope)))
        .toList();
  }

  private Term call(String function, List<Term> arguments) {
    if (arguments.isEmpty()) {
      throw tokens.unexpected("arguments for " + function);
    }
    Term first = arguments.get(0);
    return switch (function) {
      case "list", "tuple" -> listOf(itemsOf(first).stream());
      case "range" -> range(arguments.stream().mapToLong(this::constant).toArray());
      case "int" -> new Term.Rounded(first, RoundingMode.DOWN);
      case "bool" -> new Term.Choice(first, Term.Literal.ONE, Term.Literal.ZERO);
      case "floor" -> new Term.Rounded(first, RoundingMode.FLOOR);
      case "ceil" -> new Term.Rounded(first, RoundingMode.CEILING);
      case "min", "max" -> {
        // Alone, a parameter's name means the list of its values.
        List<Term> all =
            arguments.size() == 1 && first instanceof Term.Name name
                ? lists.getOrDefault(name.name(), arguments)
                : first instanceof Term.Items list ? list.items() : arguments;
        yield all.stream()
            .reduce((left, right) -> new Term.Infix(function, left, right))
            .orElseThrow(() -> tokens.unexpected("values for " + function));
      }
      default -> throw new BadInputException(Spelling.unknown("function", function, FUNCTIONS));
    };
  }

  private static Term range(long[] bounds) {
    long start = bounds.length == 1 ? 0 : bounds[0];
    long end = bounds[bounds.length == 1 ? 0 : 1];
    long step = bounds.length > 2 ? bounds[2] : 1;
    return listOf(
        LongStream.iterate(start, at -> step < 0 ? at > end : at < end, at -> at + step)
            .mapToObj(Term.Literal::new));
  }

  private static Term listOf(Stream<Term> terms) {
    List<Term> items = terms.limit(MAX_ITEMS + 1).toList();
    if (items.size() > MAX_ITEMS) {
      throw new BadInputException("found a list of more than " + MAX_ITEMS + " values");
    }
    return new Term.Items(items);
  }

  private List<Term> itemsOf(Term term) {
    if (term instanceof Term.Items list) {
      return list.items();
    }
    throw new BadInputException("in '" + text + "': found a single value, expected a list");
  }

  private long constant(Term term) {
    return new Expression(text, term).whole(Map.of());
  }
}
