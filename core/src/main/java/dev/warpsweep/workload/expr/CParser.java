package dev.warpsweep.workload.expr;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Spelling;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** Parses an expression with C's operators and precedence. */
final class CParser {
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

  private final Lexer tokens;
  private final TypeSizes types;

  private CParser(String text, TypeSizes types) {
    this.types = types;
    tokens = new Lexer(text);
  }

  static Term parse(String text, TypeSizes types) {
    if (text.length() > Expression.MAX_LENGTH) {
      throw new BadInputException(
          "the expression is longer than " + Expression.MAX_LENGTH + " characters");
    }
    CParser parser = new CParser(text, types);
    return parser.tokens.whole(parser::conditional);
  }

  private Term conditional() {
    Term term = binary(0);
    if (!tokens.take("?")) {
      return term;
    }
    Term then = tokens.nested(this::conditional);
    tokens.expect(":");
    return new Term.Choice(term, then, tokens.nested(this::conditional));
  }

  private Term binary(int level) {
    if (level == LOOSEST_FIRST.size()) {
      return operand();
    }
    Term term = binary(level + 1);
    while (tokens.at(LOOSEST_FIRST.get(level))) {
      String operator = tokens.next();
      Term right = binary(level + 1);
      term =
          switch (operator) {
            case "&&" -> Term.and(term, right);
            case "||" -> Term.or(term, right);
            default -> new Term.Infix(operator, term, right);
          };
    }
    return term;
  }

  private Term operand() {
    if (tokens.take("!")) {
      return Term.not(tokens.nested(this::operand));
    } else if (tokens.at(Set.of("-", "+"))) {
      return new Term.Infix(tokens.next(), Term.Literal.ZERO, tokens.nested(this::operand));
    } else if (tokens.take("(")) {
      Term term = tokens.nested(this::conditional);
      tokens.expect(")");
      return term;
    }
    Term atom = tokens.atom();
    return atom instanceof Term.Name function && tokens.take("(") ? call(function.name()) : atom;
  }

  private Term call(String function) {
    if (!FUNCTIONS.contains(function)) {
      throw new BadInputException(Spelling.unknown("function", function, FUNCTIONS));
    } else if (function.equals("sizeof")) {
      StringJoiner name = new StringJoiner(" ");
      while (tokens.peek().matches("\\w+")) {
        name.add(tokens.next());
      }
      tokens.expect(")");
      return types
          .bytesOf(name.toString())
          .<Term>map(Term.Literal::new)
          .orElse(new Term.SizeOf(new Term.Name(name.toString()), types));
    }
    Term term = tokens.nested(this::conditional);
    tokens.expect(",");
    do {
      term = new Term.Infix(function, term, tokens.nested(this::conditional));
    } while (!function.equals("ceil_div") && tokens.take(","));
    tokens.expect(")");
    return term;
  }
}
