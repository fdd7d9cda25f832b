package dev.warpsweep.workload.expr;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Spelling;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Arithmetic over named values. Whole numbers have 64 bits and never wrap; a number with a point or
 * an exponent is a double; text can only be compared. Messages have no location.
 */
public final class Expression {
  public static final int MAX_DEPTH = 64;
  public static final int MAX_LENGTH = 4096;

  /** Bounds the time and the stack that a value takes. No text of {@link #MAX_LENGTH} has more. */
  private static final int MAX_TERMS = 3 * MAX_LENGTH;

  private final String text;
  private final Set<String> names = new LinkedHashSet<>();
  private final Term root;

  /** Parses C. */
  public Expression(String text, TypeSizes types) {
    this(text, CParser.parse(text, types));
  }

  /** Takes the tree that another parser has made of {@code text}. */
  public Expression(String text, Term root) {
    this.text = text;
    this.root = root;
    Deque<Term> waiting = new ArrayDeque<>(List.of(root));
    for (int terms = 0; !waiting.isEmpty(); terms++) {
      Term term = waiting.removeLast();
      if (terms > MAX_TERMS) {
        throw new BadInputException("the expression is too long");
      } else if (term instanceof Term.Name name) {
        names.add(name.name());
      }
      List<Term> children = term.children();
      for (int child = children.size() - 1; child >= 0; child--) {
        waiting.add(children.get(child));
      }
    }
  }

  /** The names that it reads. */
  public Set<String> names() {
    return Collections.unmodifiableSet(names);
  }

  /** A {@link Long}, {@link Double} or {@link String}. */
  public Object value(Map<String, ?> scope) {
    try {
      return root.value(
          name -> {
            Object value = scope.get(name);
            if (value == null) {
              throw new BadInputException(Spelling.unknown("name", name, scope.keySet()));
            }
            return value;
          });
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
}
