package dev.warpsweep.isa.ptx;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** An operand of a PTX instruction. Each prints as PTX that is valid where the operand stood. */
public sealed interface Operand {
  /** This operand and all that it is made of. */
  default Stream<Operand> flatten() {
    return Stream.of(this);
  }

  /** The members of a vector, pair or argument list, or else this operand alone. */
  default List<Operand> elements() {
    return List.of(this);
  }

  /** A register. Its index is unique in its function, whatever the scope of its name. */
  record Register(String name, int index, PtxType type) implements Operand {
    @Override
    public String toString() {
      return name;
    }
  }

  /** A special register, such as {@code %tid.x}. */
  record Special(String name) implements Operand {
    @Override
    public String toString() {
      return name;
    }
  }

  /** A literal of type {@code S64}, {@code F32} or {@code F64}. */
  record Immediate(long bits, PtxType type) implements Operand {
    public static Immediate of(long value) {
      return new Immediate(value, PtxType.S64);
    }

    @Override
    public String toString() {
      return switch (type) {
        case F32 -> String.format(Locale.ROOT, "0f%08X", bits);
        case F64 -> String.format(Locale.ROOT, "0d%016X", bits);
        default -> Long.toString(bits);
      };
    }
  }

  /** The address of a variable in its own space, plus a constant. */
  record Symbol(PtxVariable variable, long offset) implements Operand {
    @Override
    public String toString() {
      return variable.name() + (offset == 0 ? "" : "+" + offset);
    }
  }

  /** A function, called or with its address taken. */
  record FunctionName(String name) implements Operand {
    @Override
    public String toString() {
      return name;
    }
  }

  /** A label. {@link PtxFunction#targets} says where it leads. */
  record Label(String name, int use) implements Operand {
    @Override
    public String toString() {
      return name;
    }
  }

  /**
   * {@code [base + offset]}, or {@code [handle, {coordinates}]} for a texture or surface.
   *
   * @param base a register, a symbol with no offset of its own, or an immediate
   */
  record Address(Operand base, long offset, List<Operand> coordinates) implements Operand {
    @Override
    public Stream<Operand> flatten() {
      return Stream.concat(Stream.of(this, base), coordinates.stream());
    }

    @Override
    public String toString() {
      String rest = coordinates.isEmpty() ? "" : ", " + new Group("{", coordinates);
      return "[" + base + (offset == 0 ? "" : "+" + offset) + rest + "]";
    }
  }

  /** By its mark: a vector in braces, a call's list in parentheses, or results joined by "|". */
  record Group(String mark, List<Operand> elements) implements Operand {
    @Override
    public Stream<Operand> flatten() {
      return Stream.concat(Stream.of(this), elements.stream().flatMap(Operand::flatten));
    }

    @Override
    public String toString() {
      List<String> texts = elements.stream().map(Operand::toString).toList();
      return mark.equals("|")
          ? String.join("|", texts)
          : mark + String.join(", ", texts) + (mark.equals("{") ? "}" : ")");
    }
  }

  /** A negated predicate. */
  record Not(Register predicate) implements Operand {
    @Override
    public Stream<Operand> flatten() {
      return Stream.of(this, predicate);
    }

    @Override
    public String toString() {
      return "!" + predicate;
    }
  }

  /** A result that is thrown away. */
  record Sink() implements Operand {
    @Override
    public String toString() {
      return "_";
    }
  }
}
