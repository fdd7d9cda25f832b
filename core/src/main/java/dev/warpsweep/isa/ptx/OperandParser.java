package dev.warpsweep.isa.ptx;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Reads the operands of one function's instructions. */
final class OperandParser {
  private static final Pattern SPECIAL =
      Pattern.compile(
          "%(n?tid|n?ctaid|laneid|n?warpid|n?smid|gridid|lanemask_\\w+|clock\\w*|globaltimer\\w*"
              + "|pm\\d\\w*|envreg\\d+|\\w*smem\\w*|\\w*cluster\\w*|current_graph_exec)");

  /** A name that is not declared yet, so that it can only be a label. */
  private record LabelUse(String name, PtxScope scope, int line) {}

  private final Tokens tokens;
  private final Constants constants;
  private final List<LabelUse> labelUses = new ArrayList<>();

  OperandParser(Tokens tokens) {
    this.tokens = tokens;
    this.constants = new Constants(tokens);
  }

  Operand operand(PtxScope scope, boolean inCall) {
    if (tokens.accept("[")) {
      return address(scope);
    }
    if (inCall && tokens.accept("(")) {
      return new Operand.Group("(", list(scope, ")"));
    }
    Operand first = tokens.accept("{") ? new Operand.Group("{", list(scope, "}")) : simple(scope);
    return tokens.accept("|") ? new Operand.Group("|", List.of(first, simple(scope))) : first;
  }

  Operand predicate(PtxScope scope) {
    boolean negated = tokens.accept("!");
    if (scope.find(tokens.peek()) instanceof Operand.Register register
        && register.type() == PtxType.PRED) {
      tokens.take();
      return negated ? new Operand.Not(register) : register;
    }
    throw tokens.unexpected("a predicate register");
  }

  /** Where each use of a label leads, once the whole function has been read. */
  List<List<Integer>> resolveLabels() {
    List<List<Integer>> resolved = new ArrayList<>();
    for (LabelUse use : labelUses) {
      List<Integer> targets = use.scope.targets(use.name);
      if (targets == null) {
        throw tokens.error(
            use.line, "found '" + use.name + "', expected a declared register, variable or label");
      }
      resolved.add(targets);
    }
    return resolved;
  }

  private List<Operand> list(PtxScope scope, String close) {
    List<Operand> elements = new ArrayList<>();
    if (!tokens.at(close)) {
      do {
        elements.add(simple(scope));
      } while (tokens.accept(","));
    }
    tokens.expect(close);
    return elements;
  }

  private Operand address(PtxScope scope) {
    Operand base = simple(scope);
    long offset = tokens.at("+") || tokens.at("-") ? constants.integer() : 0;
    if (base instanceof Operand.Symbol symbol) {
      offset += symbol.offset();
      base = new Operand.Symbol(symbol.variable(), 0);
    }
    List<Operand> coordinates = List.of();
    while (tokens.accept(",")) {
      coordinates = tokens.accept("{") ? list(scope, "}") : simple(scope).elements();
    }
    tokens.expect("]");
    return new Operand.Address(base, offset, coordinates);
  }

  private Operand simple(PtxScope scope) {
    if (tokens.at("!")) {
      return predicate(scope);
    }
    if (tokens.kind() != Tokens.Kind.NAME || tokens.at("WARP_SZ")) {
      return constants.expression();
    }
    int line = tokens.line();
    String name = tokens.take();
    Operand found = scope.find(name);
    if (found instanceof Operand.Symbol symbol) {
      return new Operand.Symbol(symbol.variable(), offsetInto(symbol.variable()));
    }
    if (found != null) {
      return tokens.kind() == Tokens.Kind.DOTTED ? member(found) : found;
    }
    if (SPECIAL.matcher(name).matches()) {
      return new Operand.Special(tokens.kind() == Tokens.Kind.DOTTED ? name + tokens.take() : name);
    }
    if (name.equals("_")) {
      return new Operand.Sink();
    }
    labelUses.add(new LabelUse(name, scope, line));
    return new Operand.Label(name, labelUses.size() - 1);
  }

  private long offsetInto(PtxVariable variable) {
    if (tokens.accept("[")) {
      long element = constants.integer();
      tokens.expect("]");
      return element * variable.type().bytes();
    }
    return tokens.at("+") || tokens.at("-") ? constants.integer() : 0;
  }

  /** A member of a vector register, or the part of a register that a video instruction picks. */
  private Operand member(Operand whole) {
    if (whole instanceof Operand.Register register) {
      return new Operand.Register(
          register.name() + tokens.take(), register.index(), register.type());
    }
    int index = List.of(".x", ".y", ".z", ".w", ".r", ".g", ".b", ".a").indexOf(tokens.peek()) % 4;
    if (index < 0 || index >= whole.elements().size()) {
      throw tokens.unexpected("a member of " + whole);
    }
    tokens.take();
    return whole.elements().get(index);
  }
}
