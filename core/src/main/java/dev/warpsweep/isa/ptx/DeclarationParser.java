package dev.warpsweep.isa.ptx;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Reads declarations of registers, variables and parameters, with their initialisers. */
final class DeclarationParser {
  private static final long MAX_BYTES = 1L << 40;

  private static final int MAX_DIMENSIONS = 16;

  private final Tokens tokens;
  private final Constants constants;
  private PtxType type = PtxType.B8;
  private int vectorLength;
  private int alignment;
  private long initialBytes;
  private final List<String> pointers = new ArrayList<>();

  DeclarationParser(Tokens tokens) {
    this.tokens = tokens;
    this.constants = new Constants(tokens);
  }

  boolean atDeclaration() {
    return tokens.kind() == Tokens.Kind.DOTTED
        && StateSpace.named(tokens.peek().substring(1)) != null;
  }

  /** Reads a declaration up to its semicolon, and returns the variables that are no registers. */
  List<PtxVariable> statement(PtxScope scope, boolean external) {
    StateSpace space = readQualifiers();
    List<PtxVariable> variables = new ArrayList<>();
    do {
      String name = tokens.take(Tokens.Kind.NAME, "a name");
      if (space == StateSpace.REG) {
        declareRegisters(scope, name);
      } else {
        variables.add(declareVariable(scope, name, space, external));
      }
    } while (tokens.accept(","));
    tokens.expect(";");
    return variables;
  }

  /** Reads a function's parameters or results, if a list of them comes next. */
  List<Operand> parameters(PtxScope scope) {
    List<Operand> parameters = new ArrayList<>();
    if (tokens.accept("(") && !tokens.accept(")")) {
      do {
        StateSpace space = readQualifiers();
        String name = tokens.take(Tokens.Kind.NAME, "a parameter's name");
        if (space == StateSpace.REG) {
          scope.declareRegister(name, new PtxScope.RegisterType(type, vectorLength));
        } else {
          declareVariable(scope, name, StateSpace.PARAM, false);
        }
        parameters.add(Objects.requireNonNull(scope.find(name)));
      } while (tokens.accept(","));
      tokens.expect(")");
    }
    return parameters;
  }

  private StateSpace readQualifiers() {
    StateSpace space = atDeclaration() ? StateSpace.named(tokens.take().substring(1)) : null;
    if (space == null) {
      throw tokens.unexpected("a state space such as .param");
    }
    PtxType declared = null;
    vectorLength = 1;
    alignment = 0;

    boolean ofPointee = false;
    while (tokens.kind() == Tokens.Kind.DOTTED || declared == null) {
      PtxType named =
          tokens.kind() == Tokens.Kind.DOTTED ? PtxType.named(tokens.peek().substring(1)) : null;
      if (named != null) {
        declared = named;
        tokens.take();
      } else if (tokens.accept(".align")) {
        int value = (int) constants.count(1 << 24);
        alignment = ofPointee ? alignment : value;
      } else if (tokens.at(".v2") || tokens.at(".v4") || tokens.at(".v8")) {
        vectorLength = tokens.take().charAt(2) - '0';
      } else if (tokens.accept(".attribute")) {
        tokens.expect("(");
        tokens.expect(".managed");
        tokens.expect(")");

      } else if (tokens.at(".ptr") || (ofPointee && atDeclaration())) {
        ofPointee = true;
        tokens.take();
      } else if (tokens.at(".texref") || tokens.at(".surfref") || tokens.at(".samplerref")) {
        throw tokens.unexpected("texture and surface objects: references are not supported");
      } else {
        throw tokens.unexpected("a type such as .u32");
      }
    }
    type = declared;
    return space;
  }

  private void declareRegisters(PtxScope scope, String name) {
    PtxScope.RegisterType registerType = new PtxScope.RegisterType(type, vectorLength);
    if (tokens.accept("<")) {
      scope.declareRegisters(name, constants.count(Integer.MAX_VALUE), registerType);
      tokens.expect(">");
    } else {
      scope.declareRegister(name, registerType);
    }
  }

  private PtxVariable declareVariable(
      PtxScope scope, String name, StateSpace space, boolean external) {
    List<Long> extents = new ArrayList<>();
    while (extents.size() < MAX_DIMENSIONS && tokens.accept("[")) {
      extents.add(tokens.at("]") ? 0 : constants.count(MAX_BYTES));
      tokens.expect("]");
    }
    if (vectorLength > 1) {
      extents.add((long) vectorLength);
    }
    long bytes = bytesOf(extents);
    pointers.clear();
    if (tokens.accept("=")) {
      initialBytes = 0;
      readInitialiser(extents, 0);
      if (bytes != 0 && initialBytes > bytes) {
        throw tokens.error(tokens.line(), name + " has more initial values than elements");
      }
      bytes = Math.max(bytes, initialBytes);
    }
    int aligned = alignment == 0 ? type.bytes() * vectorLength : alignment;
    int line = tokens.lines().size() + 1;
    PtxVariable variable =
        new PtxVariable(name, space, type, bytes, aligned, external, List.copyOf(pointers), line);
    scope.declare(name, new Operand.Symbol(variable, 0));
    return variable;
  }

  private long bytesOf(List<Long> extents) {
    long bytes = type.bytes();
    for (long extent : extents) {
      if (extent != 0 && bytes > MAX_BYTES / extent) {
        throw tokens.error(tokens.line(), "found an array of more than " + MAX_BYTES + " bytes");
      }
      bytes *= extent;
    }
    return bytes;
  }

  private void readInitialiser(List<Long> extents, long start) {
    if (extents.isEmpty() || !tokens.accept("{")) {
      readValue(start);
      return;
    }
    List<Long> inner = extents.subList(1, extents.size());
    long offset = start;
    while (!tokens.accept("}")) {
      long step = tokens.at("{") ? bytesOf(inner) : type.bytes();
      readInitialiser(inner, offset);
      offset += step;
      if (!tokens.at("}")) {
        tokens.expect(",");
      }
    }
  }

  /** The values are in the cubin, so only their number and the names among them are kept. */
  private void readValue(long start) {
    initialBytes = Math.max(initialBytes, start + type.bytes());
    if (tokens.kind() == Tokens.Kind.NAME) {
      readPointer();
      return;
    }
    constants.expression();
    // "0xFF00(pointer)" picks one byte of an address, for a member of a packed struct.
    if (tokens.accept("(")) {
      readPointer();
      tokens.expect(")");
    }
  }

  private void readPointer() {
    boolean generic = tokens.accept("generic");
    if (generic) {
      tokens.expect("(");
    }
    pointers.add(tokens.take(Tokens.Kind.NAME, "a variable or function"));
    if (generic) {
      tokens.expect(")");
    }
    if (tokens.at("+") || tokens.at("-")) {
      constants.integer();
    }
  }
}
