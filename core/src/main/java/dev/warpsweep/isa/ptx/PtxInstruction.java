package dev.warpsweep.isa.ptx;

import dev.warpsweep.BadInputException;
import dev.warpsweep.trace.SourceLine;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One PTX instruction. */
public final class PtxInstruction {
  private static final Set<String> WITHOUT_RESULT =
      Set.of("bra", "brx", "nanosleep", "pmevent", "stackrestore", "setmaxnreg");

  private final @Nullable Operand guard;
  private final String opcode;
  private final List<String> modifiers;
  private final List<Operand> operands;
  private final int line;
  private final Supplier<SourceLine> source;

  PtxInstruction(
      @Nullable Operand guard,
      String opcode,
      List<String> modifiers,
      List<Operand> operands,
      int line,
      Supplier<SourceLine> source) {
    this.guard = guard;
    this.opcode = opcode;
    this.modifiers = List.copyOf(modifiers);
    this.operands = List.copyOf(operands);
    this.line = line;
    this.source = source;
  }

  /** A predicate register or its negation; null if all active lanes execute the instruction. */
  public @Nullable Operand guard() {
    return guard;
  }

  /** The name up to its first dot: {@code ld} for {@code ld.global.f32}. */
  public String opcode() {
    return opcode;
  }

  /** The rest of the name in order, types included, without the dots. */
  public List<String> modifiers() {
    return modifiers;
  }

  public List<Operand> operands() {
    return operands;
  }

  /** The line, counted from 1, that this instruction has to itself in {@link PtxModule#text}. */
  public int line() {
    return line;
  }

  /** The user's own line of source: of the PTX file itself, if that has no line information. */
  public SourceLine source() {
    return source.get();
  }

  public String name() {
    return modifiers.isEmpty() ? opcode : opcode + "." + String.join(".", modifiers);
  }

  public boolean is(String expectedOpcode) {
    return opcode.equals(expectedOpcode);
  }

  public boolean has(String modifier) {
    return modifiers.contains(modifier);
  }

  public Operand operand(int index) {
    if (index >= operands.size()) {
      throw error("has " + operands.size() + " operands, expected " + (index + 1) + " or more");
    }
    return operands.get(index);
  }

  public Operand.Address address(int index) {
    if (operand(index) instanceof Operand.Address address) {
      return address;
    }
    throw error("has the operand " + operand(index) + ", expected an address in brackets");
  }

  public List<PtxType> types() {
    return modifiers.stream().map(PtxType::named).filter(Objects::nonNull).toList();
  }

  /** The type modifier at {@code index} among the types: the result's comes first. */
  public PtxType type(int index) {
    List<PtxType> types = types();
    if (index >= types.size()) {
      throw error("lacks a known type, expected one such as .u32");
    }
    return types.get(index);
  }

  /** The first state space named; null for none, which makes an address generic. */
  public @Nullable StateSpace space() {
    return modifiers.stream()
        .map(StateSpace::named)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  /** 2, 4 or 8 for a vector access, otherwise 1. */
  public int vectorLength() {
    return has("v2") ? 2 : has("v4") ? 4 : has("v8") ? 8 : 1;
  }

  /** Whether this is a barrier among warps, which {@code bar.warp.sync} is not. */
  public boolean isBlockBarrier() {
    return (is("bar") || is("barrier")) && !has("warp");
  }

  public boolean isBranch() {
    return is("bra") || is("brx");
  }

  /** Whether the lanes that execute this instruction never reach the next one. */
  public boolean leaves() {
    return isBranch() || is("ret") || is("exit") || is("trap");
  }

  /** Whether the first operand is written. */
  public boolean hasResult() {
    if (operands.isEmpty() || WITHOUT_RESULT.contains(opcode)) {
      return false;
    }
    if (is("call")) {
      return operands.get(0) instanceof Operand.Group;
    }
    return (is("bar") || is("barrier"))
        ? has("red")
        : !(operands.get(0) instanceof Operand.Address);
  }

  /** The registers that this instruction writes. */
  public List<Operand.Register> written() {
    return registers(operands.stream().limit(hasResult() ? 1 : 0));
  }

  /** The registers that it reads, apart from its guard. */
  public List<Operand.Register> read() {
    return registers(operands.stream().skip(hasResult() ? 1 : 0));
  }

  /** A message that starts with this instruction's place and name. */
  public BadInputException error(String problem) {
    return new BadInputException(source() + ": " + name() + " " + problem);
  }

  @Override
  public String toString() {
    String list = operands.stream().map(Operand::toString).collect(Collectors.joining(", "));
    return (guard == null ? "" : "@" + guard + " ") + (name() + " " + list).strip() + ";";
  }

  private static List<Operand.Register> registers(Stream<Operand> operands) {
    return operands
        .flatMap(Operand::flatten)
        .filter(Operand.Register.class::isInstance)
        .map(Operand.Register.class::cast)
        .toList();
  }
}
