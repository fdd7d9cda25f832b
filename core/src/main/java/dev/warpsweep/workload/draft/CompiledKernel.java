package dev.warpsweep.workload.draft;

import dev.warpsweep.BadInputException;
import dev.warpsweep.isa.ptx.Operand;
import dev.warpsweep.isa.ptx.PtxFunction;
import dev.warpsweep.isa.ptx.PtxModule;
import dev.warpsweep.workload.Variant;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What the compiler says about one kernel.
 *
 * @param unset the macros that the source needs and does not define, with the values tried
 */
record CompiledKernel(
    PtxModule module,
    PtxFunction entry,
    KernelUse use,
    List<KernelParameter> parameters,
    Map<String, String> unset) {
  private static final Pattern UNDEFINED =
      Pattern.compile("identifier \"([A-Z][A-Z\\d_]*)\" is undefined");

  /**
   * It compiles twice: optimised code shows the uses, and only {@code -G} gives the types.
   *
   * @param switches macros to define if the kernel is missing without them
   */
  static CompiledKernel of(
      Variant.Source source, String kernel, List<String> switches, PtxCompiler compiler)
      throws IOException {
    Map<String, String> unset = new LinkedHashMap<>();
    PtxCompiler.Output output = compile(source, kernel, compiler, unset);
    String name = output.kernel();
    if (!switches.isEmpty()
        && parse(source, output).entries().stream()
            .noneMatch(each -> each.name().equals(name) || each.sourceName().equals(name))) {
      switches.forEach(macro -> unset.putIfAbsent(macro, nextSize(unset)));
      output = compile(source, kernel, compiler, unset);
    }
    PtxModule module = parse(source, output);
    PtxFunction entry = module.entry(output.kernel());
    KernelUse use = new KernelUse(entry);
    if (source.isPtx()) {
      return new CompiledKernel(module, entry, use, use.parameters(), unset);
    }
    PtxCompiler.Output debug =
        compiler.compile(
            new Variant.Source(source.path(), unset, source.include(), List.of("-G"), 0), kernel);
    return new CompiledKernel(module, entry, use, DebugTypes.of(debug.ptx(), entry.name()), unset);
  }

  /** The source's kernels, for one whose text shows none. */
  static List<String> namesIn(Variant.Source source, PtxCompiler compiler) throws IOException {
    return parse(source, compile(source, "", compiler, new LinkedHashMap<>())).entries().stream()
        .map(each -> each.sourceName().contains("<") ? each.name() : each.sourceName())
        .toList();
  }

  /** A name in capitals that the source never sets is one that its compiler's command line did. */
  private static PtxCompiler.Output compile(
      Variant.Source source, String kernel, PtxCompiler compiler, Map<String, String> unset)
      throws IOException {
    while (true) {
      try {
        return compiler.compile(
            new Variant.Source(source.path(), unset, source.include(), List.of(), 0), kernel);
      } catch (BadInputException e) {
        Matcher undefined = UNDEFINED.matcher(String.valueOf(e.getMessage()));
        if (!undefined.find() || unset.put(undefined.group(1), nextSize(unset)) != null) {
          throw e;
        }
      }
    }
  }

  /** Equal sizes can cancel, and leave a kernel with nothing to do. */
  private static String nextSize(Map<String, String> unset) {
    return Integer.toString(16 >> Math.min(unset.size(), 3));
  }

  private static PtxModule parse(Variant.Source source, PtxCompiler.Output output) {
    return PtxModule.parse(output.ptx(), String.valueOf(Path.of(source.path()).getFileName()));
  }

  /** Whether it reads a special register, such as {@code %tid.y}. */
  boolean reads(String special) {
    return operands().anyMatch(new Operand.Special(special)::equals);
  }

  boolean usesDynamicShared() {
    return operands()
        .anyMatch(
            each -> each instanceof Operand.Symbol symbol && symbol.variable().isDynamicShared());
  }

  private Stream<Operand> operands() {
    return module.functions().stream()
        .filter(function -> function.equals(entry) || !function.isEntry())
        .flatMap(function -> function.instructions().stream())
        .flatMap(at -> at.operands().stream())
        .flatMap(Operand::flatten);
  }
}
