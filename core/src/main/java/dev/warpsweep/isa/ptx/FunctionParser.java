package dev.warpsweep.isa.ptx;

import dev.warpsweep.trace.SourceLine;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads one function or entry, from after its {@code .func} or {@code .entry}. */
final class FunctionParser {
  private static final int MAX_NESTING = 256;

  private final Tokens tokens;
  private final SourceMap sources;
  private final PtxScope module;
  private final DeclarationParser declarations;
  private final OperandParser operands;
  private final List<Operand.Register> registers = new ArrayList<>();
  private final List<PtxVariable> variables = new ArrayList<>();
  private final List<PtxInstruction> instructions = new ArrayList<>();

  FunctionParser(Tokens tokens, SourceMap sources, PtxScope module) {
    this.tokens = tokens;
    this.sources = sources;
    this.module = module;
    this.declarations = new DeclarationParser(tokens);
    this.operands = new OperandParser(tokens);
  }

  /** Returns nothing for a declaration without a body. */
  Optional<PtxFunction> parse(boolean isEntry) {
    PtxScope scope = new PtxScope(module, registers);
    List<Operand> results = isEntry ? List.of() : declarations.parameters(scope);
    String name = tokens.take(Tokens.Kind.NAME, "the function's name");
    module.declare(name, new Operand.FunctionName(name));
    List<Operand> parameters = declarations.parameters(scope);
    Map<String, List<Long>> directives = readDirectives();
    if (tokens.accept(";")) {
      return Optional.empty();
    }
    int headerLine = tokens.endLine();
    tokens.expect("{");
    int openLine = tokens.endLine();
    sources.startFunction();
    readStatements(scope, 0);
    List<List<Integer>> labels = operands.resolveLabels();
    if (runsPastEnd(labels)) {
      int line = tokens.addLine("ret;");
      instructions.add(new PtxInstruction(null, "ret", List.of(), List.of(), line, sources.here()));
    }
    tokens.expect("}");
    return Optional.of(
        new PtxFunction(
            name,
            isEntry,
            parameters,
            results,
            registers,
            variables,
            instructions,
            labels,
            directives,
            headerLine,
            openLine,
            tokens.endLine()));
  }

  private boolean runsPastEnd(List<List<Integer>> labels) {
    int end = instructions.size();
    return end == 0
        || !instructions.get(end - 1).leaves()
        || instructions.get(end - 1).guard() != null
        || labels.stream().anyMatch(targets -> targets.contains(end));
  }

  private Map<String, List<Long>> readDirectives() {
    Map<String, List<Long>> directives = new LinkedHashMap<>();
    while (tokens.kind() == Tokens.Kind.DOTTED) {
      if (tokens.at(".pragma")) {
        skipStatement();
        continue;
      }
      List<Long> values = new ArrayList<>();
      directives.put(tokens.take().substring(1), values);
      while (tokens.kind() == Tokens.Kind.NUMBER || tokens.accept(",")) {
        values.add(new Constants(tokens).integer());
      }
    }
    return directives;
  }

  private void readStatements(PtxScope scope, int depth) {
    while (!tokens.at("}")) {
      if (depth < MAX_NESTING && tokens.accept("{")) {
        tokens.endLine();
        readStatements(new PtxScope(scope, registers), depth + 1);
        tokens.expect("}");
      } else if (tokens.accept(".loc")) {
        sources.readLocation();
      } else if (tokens.accept(".file")) {
        sources.readFile();
      } else if (tokens.at(".pragma")) {
        skipStatement();
      } else if (declarations.atDeclaration() || tokens.at(".extern")) {
        variables.addAll(declarations.statement(scope, tokens.accept(".extern")));
      } else if (!tokens.accept(";")) {
        readLabelOrInstruction(scope);
      }
      tokens.endLine();
    }
  }

  private void readLabelOrInstruction(PtxScope scope) {
    Supplier<SourceLine> source = sources.here();
    Operand guard = tokens.accept("@") ? operands.predicate(scope) : null;
    String name = tokens.take(Tokens.Kind.NAME, "an instruction, a declaration or '}'");
    if (guard == null && tokens.accept(":")) {
      readLabel(scope, name);
      return;
    }
    List<String> modifiers = new ArrayList<>();
    while (tokens.kind() == Tokens.Kind.DOTTED) {
      modifiers.add(tokens.take().substring(1));
    }
    List<Operand> list = new ArrayList<>();
    if (!tokens.at(";")) {
      do {
        list.add(operands.operand(scope, name.equals("call")));
      } while (tokens.accept(","));
    }
    tokens.expect(";");
    instructions.add(new PtxInstruction(guard, name, modifiers, list, tokens.endLine(), source));
  }

  private void readLabel(PtxScope scope, String name) {
    if (tokens.accept(".branchtargets")) {
      List<String> entries = new ArrayList<>();
      do {
        entries.add(tokens.take(Tokens.Kind.NAME, "a label"));
      } while (tokens.accept(","));
      tokens.expect(";");
      scope.declareTable(name, entries);
    } else if (tokens.at(".callprototype") || tokens.at(".calltargets")) {
      skipStatement();
      scope.declareTable(name, List.of());
    } else if (!scope.declareLabel(name, instructions.size())) {
      throw tokens.error(tokens.line(), "found the label '" + name + "' a second time");
    }
  }

  private void skipStatement() {
    while (!tokens.accept(";")) {
      tokens.take();
    }
  }
}
