package dev.warpsweep.isa.ptx;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An entry with all that it can reach, numbered as the instrumenter and the lowering know it. */
public final class Kernel {
  private final PtxModule module;
  private final List<PtxFunction> functions;
  private final List<PtxVariable> variables;
  private final List<BasicBlock> blocks;
  private final List<MemorySite> sites;
  private final Layout layout;
  private final Map<PtxFunction, List<BasicBlock>> blocksByFunction = new HashMap<>();
  private final Map<Integer, BasicBlock> blockByLine = new HashMap<>();
  private final Map<Integer, List<MemorySite>> sitesByLine;

  private Kernel(PtxModule module, PtxFunction entry) {
    this.module = module;
    Unsupported.check(entry, module.fileName());
    Reach reach = new Reach(module, entry);
    reach.externalCalls.forEach((name, call) -> Unsupported.checkExternal(call, name));
    functions = reach.functions();
    variables = reach.variables();
    List<BasicBlock> all = new ArrayList<>();
    for (PtxFunction function : functions) {
      List<BasicBlock> own = BasicBlock.of(function, all.size());
      blocksByFunction.put(function, own);
      all.addAll(own);
    }
    blocks = List.copyOf(all);
    for (BasicBlock block : blocks) {
      block.instructions().forEach(instruction -> blockByLine.put(instruction.line(), block));
    }
    sites = SiteFinder.find(blocks);
    sitesByLine = sites.stream().collect(Collectors.groupingBy(site -> site.instruction().line()));
    layout = new Layout(functions, variables);
  }

  /** Describes the entry with this plain, demangled or mangled name, or refuses what it uses. */
  public static Kernel of(PtxModule module, String name) {
    return new Kernel(module, module.entry(name));
  }

  public PtxModule module() {
    return module;
  }

  public PtxFunction entry() {
    return functions.get(0);
  }

  /** The entry first, then the functions that it can call. */
  public List<PtxFunction> functions() {
    return functions;
  }

  /** The blocks of all those functions, by index. The kernel starts at block 0. */
  public List<BasicBlock> blocks() {
    return blocks;
  }

  /** The blocks of one function. It starts at the first. */
  public List<BasicBlock> blocksOf(PtxFunction function) {
    return blocksByFunction.getOrDefault(function, List.of());
  }

  /** The block of the instruction on a line of the module's text, if it is of this kernel. */
  public @Nullable BasicBlock blockAt(int line) {
    return blockByLine.get(line);
  }

  public @Nullable PtxInstruction instructionAt(int line) {
    BasicBlock block = blockAt(line);
    return block == null
        ? null
        : block.instructions().stream().filter(at -> at.line() == line).findFirst().orElse(null);
  }

  public List<MemorySite> sites() {
    return sites;
  }

  /** The sites of the instruction on a line: none, one, or the two of a {@code cp.async}. */
  public List<MemorySite> sitesAt(int line) {
    return sitesByLine.getOrDefault(line, List.of());
  }

  public Layout layout() {
    return layout;
  }

  /** The variables that the kernel can reach by name, in order of declaration. */
  public List<PtxVariable> variables() {
    return variables;
  }

  /** Whether it reads a clock, where it runs, which lanes run together, or an atomic's result. */
  public boolean dependsOnTiming() {
    return functions.stream()
        .anyMatch(
            function -> function.instructions().stream().anyMatch(at -> readsTiming(at, function)));
  }

  private static boolean readsTiming(PtxInstruction at, PtxFunction function) {
    return at.is("atom")
        ? function.instructions().stream()
            .anyMatch(other -> !Collections.disjoint(other.read(), at.written()))
        : at.is("activemask")
            || at.toString().matches(".*%(clock|globaltimer|n?smid|warpid|gridid).*");
  }
}
