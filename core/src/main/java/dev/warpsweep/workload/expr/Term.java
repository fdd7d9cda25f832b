package dev.warpsweep.workload.expr;

import dev.warpsweep.BadInputException;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.Function;

/** A node of an {@link Expression}'s syntax tree, whichever language it was written in. */
public sealed interface Term {
  /** A {@link Long}, {@link Double} or {@link String}, given the value of each name. */
  Object value(Function<String, Object> names);

  default List<Term> children() {
    return List.of();
  }

  static Term negative(Term term) {
    return new Infix("-", Literal.ZERO, term);
  }

  static Term not(Term term) {
    return new Choice(term, Literal.ZERO, Literal.ONE);
  }

  static Term and(Term left, Term right) {
    return new Choice(left, new Choice(right, Literal.ONE, Literal.ZERO), Literal.ZERO);
  }

  static Term or(Term left, Term right) {
    return new Choice(left, Literal.ONE, new Choice(right, Literal.ONE, Literal.ZERO));
  }

  /** A number, a truth value or a text. */
  record Literal(Object constant) implements Term {
    public static final Term ZERO = new Literal(0L);
    public static final Term ONE = new Literal(1L);

    @Override
    public Object value(Function<String, Object> names) {
      return Arithmetic.operand(constant);
    }
  }

  /** A value that the caller gives. */
  record Name(String name) implements Term {
    @Override
    public Object value(Function<String, Object> names) {
      return Arithmetic.operand(names.apply(name));
    }
  }

  /** The bytes of the type that a name holds. */
  record SizeOf(Name holder, TypeSizes types) implements Term {
    @Override
    public Object value(Function<String, Object> names) {
      String type = holder.value(names).toString();
      return types
          .bytesOf(type)
          .orElseThrow(
              () -> new BadInputException("sizeof: found '" + type + "', expected a scalar type"));
    }

    @Override
    public List<Term> children() {
      return List.of(holder);
    }
  }

  /** One of the operators of {@link Arithmetic#apply}. */
  record Infix(String operator, Term left, Term right) implements Term {
    @Override
    public Object value(Function<String, Object> names) {
      return Arithmetic.apply(operator, left.value(names), right.value(names));
    }

    @Override
    public List<Term> children() {
      return List.of(left, right);
    }
  }

  /** Only the chosen side is worked out, so the other may divide by zero. */
  record Choice(Term condition, Term then, Term otherwise) implements Term {
    @Override
    public Object value(Function<String, Object> names) {
      return (Arithmetic.real(condition.value(names)) != 0 ? then : otherwise).value(names);
    }

    @Override
    public List<Term> children() {
      return List.of(condition, then, otherwise);
    }
  }

  /** A number made whole. */
  record Rounded(Term number, RoundingMode mode) implements Term {
    @Override
    public Object value(Function<String, Object> names) {
      return Arithmetic.rounded(number.value(names), mode);
    }

    @Override
    public List<Term> children() {
      return List.of(number);
    }
  }

  /** A list, which has no value of its own: a parser takes it apart. */
  record Items(List<Term> items) implements Term {
    @Override
    public Object value(Function<String, Object> names) {
      throw new BadInputException("found a list, expected a number");
    }
  }
}
