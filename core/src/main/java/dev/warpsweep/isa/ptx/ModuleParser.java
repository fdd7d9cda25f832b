package dev.warpsweep.isa.ptx;

import java.util.ArrayList;
import java.util.List;

/** Reads the outermost level of a PTX file. */
final class ModuleParser {
  private final String fileName;
  private final Tokens tokens;
  private final SourceMap sources;
  private final PtxScope scope = new PtxScope(null, new ArrayList<>());
  private final List<PtxFunction> functions = new ArrayList<>();
  private final List<PtxVariable> variables = new ArrayList<>();
  private String target = "";

  ModuleParser(String text, String fileName) {
    this.fileName = fileName;
    this.tokens = new Tokens(text, fileName);
    this.sources = new SourceMap(tokens, fileName);
    scope.declare(
        PtxVariable.RESERVED_SHARED.name(), new Operand.Symbol(PtxVariable.RESERVED_SHARED, 0));
  }

  PtxModule parse() {
    if (!tokens.accept(".version")) {
      throw tokens.unexpected("'.version', with which PTX starts");
    }
    tokens.take(Tokens.Kind.NUMBER, "a version such as 8.0");
    tokens.endLine();
    while (tokens.kind() != Tokens.Kind.END) {
      readStatement();
      tokens.endLine();
    }
    return new PtxModule(fileName, tokens.lines(), target, functions, variables, sources.finish());
  }

  private void readStatement() {
    if (tokens.accept(".target")) {
      target = tokens.take(Tokens.Kind.NAME, "a target such as sm_90");
      while (tokens.accept(",")) {
        tokens.take(Tokens.Kind.NAME, "an option of the target");
      }
    } else if (tokens.accept(".address_size")) {
      tokens.expect("64");
    } else if (tokens.accept(".file")) {
      sources.readFile();
    } else if (tokens.accept(".section")) {
      skipSection();
    } else if (tokens.accept(".pragma")) {
      while (!tokens.accept(";")) {
        tokens.take();
      }
    } else if (tokens.accept(".alias")) {
      String alias = tokens.take(Tokens.Kind.NAME, "a function");
      tokens.expect(",");
      scope.declare(alias, new Operand.FunctionName(tokens.take(Tokens.Kind.NAME, "a function")));
      tokens.expect(";");
    } else {
      readDefinition();
    }
  }

  private void readDefinition() {
    boolean external = tokens.at(".extern");
    if (external || tokens.at(".visible") || tokens.at(".weak") || tokens.at(".common")) {
      tokens.take();
    }
    DeclarationParser declarations = new DeclarationParser(tokens);
    if (tokens.at(".entry") || tokens.at(".func")) {
      boolean isEntry = tokens.take().equals(".entry");
      new FunctionParser(tokens, sources, scope).parse(isEntry).ifPresent(functions::add);
    } else if (declarations.atDeclaration() && !tokens.at(".reg")) {
      variables.addAll(declarations.statement(scope, external));
    } else {
      throw tokens.unexpected("a directive such as .entry, .func or .global");
    }
  }

  /** Debug sections are of no use here, but the assembler wants the labels in them. */
  private void skipSection() {
    boolean closed;
    do {
      closed = tokens.take().equals("}");
      if (!tokens.onSameLine()) {
        tokens.endLine();
      }
    } while (!closed);
  }
}
