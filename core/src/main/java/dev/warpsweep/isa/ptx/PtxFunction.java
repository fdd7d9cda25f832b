package dev.warpsweep.isa.ptx;

import dev.warpsweep.isa.MangledName;
import java.util.List;
import java.util.Map;

/**
 * A kernel entry or a device function that has a body.
 *
 * @param parameters symbols, or registers where a function takes {@code .reg} parameters
 * @param results likewise
 * @param registers those in use, by index
 * @param variables those declared in the body, in any scope
 * @param labels for each use of a label, the indices of the instructions that it leads to
 * @param directives such as {@code maxntid} and {@code reqntid}, without the dot, with their values
 * @param headerLine the line of {@link PtxModule#text} that holds the whole header
 * @param openLine the line that holds only the body's opening brace
 * @param closeLine the line that holds only its closing brace
 */
public record PtxFunction(
    String name,
    boolean isEntry,
    List<Operand> parameters,
    List<Operand> results,
    List<Operand.Register> registers,
    List<PtxVariable> variables,
    List<PtxInstruction> instructions,
    List<List<Integer>> labels,
    Map<String, List<Long>> directives,
    int headerLine,
    int openLine,
    int closeLine) {

  /** The indices of the instructions that a branch leads to: for {@code brx}, its whole table. */
  public List<Integer> targets(PtxInstruction branch) {
    if (branch.operand(branch.is("brx") ? 1 : 0) instanceof Operand.Label label
        && !labels.get(label.use()).isEmpty()) {
      return labels.get(label.use());
    }
    throw branch.error("has no target, expected a label");
  }

  /** The parameters that are passed in the parameter space, as all of an entry's are. */
  public List<PtxVariable> parameterVariables() {
    return parameters.stream()
        .filter(Operand.Symbol.class::isInstance)
        .map(parameter -> ((Operand.Symbol) parameter).variable())
        .toList();
  }

  /** The name in the CUDA source, with namespaces and template arguments. */
  public String sourceName() {
    return MangledName.of(name).toString();
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof PtxFunction function
        && name.equals(function.name)
        && headerLine == function.headerLine;
  }

  @Override
  public int hashCode() {
    return headerLine;
  }

  @Override
  public String toString() {
    return name;
  }
}
