package dev.warpsweep.capture.program;

import dev.warpsweep.compile.Binary;
import dev.warpsweep.isa.MangledName;
import dev.warpsweep.isa.cubin.CubinFile;
import dev.warpsweep.isa.cubin.CubinKernel;
import dev.warpsweep.isa.ptx.Layout;
import dev.warpsweep.isa.ptx.PtxModule;
import dev.warpsweep.isa.ptx.PtxType;
import dev.warpsweep.isa.ptx.PtxVariable;
import dev.warpsweep.isa.sass.Operation;
import dev.warpsweep.trace.Launch;
import dev.warpsweep.trace.SourceLine;
import dev.warpsweep.trace.Space;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The lines of source and the names of variables behind a module's machine code. They come from its
 * PTX, or from what a cubin that came without any says itself.
 */
final class SourceFacts {
  private final CubinFile cubin;
  private final @Nullable PtxModule module;
  private final TreeMap<Integer, SourceLine> byPtxLine = new TreeMap<>();
  private final Map<String, Layout> layouts = new HashMap<>();

  SourceFacts(CubinFile cubin, @Nullable PtxModule module) {
    this.cubin = cubin;
    this.module = module;
    Stream.ofNullable(module)
        .flatMap(ptx -> ptx.functions().stream())
        .flatMap(function -> function.instructions().stream())
        .forEach(instruction -> byPtxLine.put(instruction.line(), instruction.source()));
  }

  SourceLine lineOf(Operation operation) {
    if (module == null) {
      return new SourceLine(
          Binary.nameOfSource(operation.source().file()), operation.source().line());
    }
    // A function's prologue carries its header's line, and counts as its first instruction.
    Map.Entry<Integer, SourceLine> next = byPtxLine.ceilingEntry(operation.ptxLine());
    return next == null ? SourceLine.UNKNOWN : next.getValue();
  }

  long stackBytes(CubinKernel kernel) {
    return module == null ? Long.MAX_VALUE : layoutOf(module, kernel).stackBytes();
  }

  /** The types of a kernel's parameters, where the PTX gives them. */
  List<PtxType> parameterTypes(CubinKernel kernel) {
    return module == null
        ? List.of()
        : module.entry(kernel.name()).parameterVariables().stream().map(PtxVariable::type).toList();
  }

  /** The named shared, constant and local variables. A cubin places shared ones only under -G. */
  List<Launch.Variable> variables(CubinKernel kernel, int dynamicSharedBytes) {
    List<Launch.Variable> placed = new ArrayList<>();
    for (CubinFile.Symbol symbol : cubin.symbols()) {
      boolean shared = symbol.variable() && symbol.section().equals(".nv.shared." + kernel.name());
      if (shared || symbol.isConstantVariable()) {
        long offset = symbol.offset() - (shared ? kernel.firstSharedAddress() : 0);
        placed.add(
            new Launch.Variable(
                MangledName.ofVariable(symbol.name()),
                shared ? Space.SHARED : Space.CONSTANT,
                offset,
                symbol.bytes()));
      }
    }
    boolean placesShared = placed.stream().anyMatch(variable -> variable.space() == Space.SHARED);
    if (module != null) {
      layoutOf(module, kernel).variables(dynamicSharedBytes).stream()
          .filter(
              variable ->
                  variable.space() == Space.LOCAL
                      || (variable.space() == Space.SHARED && !placesShared))
          .forEach(placed::add);
    }
    placed.sort(
        Comparator.comparing(Launch.Variable::space).thenComparingLong(Launch.Variable::offset));
    return placed;
  }

  private Layout layoutOf(PtxModule ptx, CubinKernel kernel) {
    return layouts.computeIfAbsent(kernel.name(), name -> Layout.of(ptx, ptx.entry(name)));
  }
}
