package dev.warpsweep.isa.ptx;

import dev.warpsweep.BadInputException;
import dev.warpsweep.isa.MangledName;
import dev.warpsweep.trace.SourceLine;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A parsed PTX file.
 *
 * @param lines the same program with one statement to a line and no comments: line n is at n - 1
 * @param target such as {@code sm_90}
 * @param variables those declared outside functions, in order
 * @param sourceFiles the path of each file that a {@link SourceLine} may name
 */
public record PtxModule(
    String fileName,
    List<String> lines,
    String target,
    List<PtxFunction> functions,
    List<PtxVariable> variables,
    Map<String, String> sourceFiles) {

  /** Parses PTX, or throws a {@link BadInputException} that names {@code fileName} and a line. */
  public static PtxModule parse(String text, String fileName) {
    return new ModuleParser(text, fileName).parse();
  }

  /** What to assemble, so that the assembler's line numbers are those of the instructions. */
  public String text() {
    return String.join("\n", lines) + "\n";
  }

  public List<PtxFunction> entries() {
    return functions.stream().filter(PtxFunction::isEntry).toList();
  }

  /** The function with a body that has this PTX name. */
  public Optional<PtxFunction> function(String name) {
    return functions.stream().filter(function -> function.name().equals(name)).findFirst();
  }

  /** The variable with this PTX name, or else with this name in the source. */
  public Optional<PtxVariable> variable(String name) {
    return Stream.concat(
            variables.stream().filter(variable -> variable.name().equals(name)),
            variables.stream()
                .filter(variable -> ("::" + variable.sourceName()).endsWith("::" + name)))
        .findFirst();
  }

  /** The entry with this plain, demangled or mangled name. */
  public PtxFunction entry(String name) {
    List<String> names = entries().stream().map(PtxFunction::name).toList();
    return function(MangledName.chooseKernel(names, name, fileName)).orElseThrow();
  }
}
