package dev.warpsweep.capture.compile;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Build;
import dev.warpsweep.Parallel;
import dev.warpsweep.ptx.PtxModule;
import dev.warpsweep.workload.Variant;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Compiles variants with the CUDA toolkit, side by side, and no code twice. */
public final class Toolchain {
  private static final List<String> ENVIRONMENT =
      List.of(
          "NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "NVCC_CCBIN", "CPATH", "CPLUS_INCLUDE_PATH");

  private final InputFiles files = new InputFiles();
  private final String compiler;
  private final BinaryCache cache;

  /** A variant's binary, or the compiler's reason for making none. */
  public record Outcome(@Nullable Binary binary, String reason) {}

  /** An outcome, with the macros that it can depend on. */
  private record Attempt(Outcome outcome, Set<String> macros) {}

  /**
   * Keeps compilations under {@code cacheFolder}. Source files must not change while it is in use.
   *
   * @throws BadInputException if the toolkit is not installed
   */
  public Toolchain(Path cacheFolder) {
    compiler = name();
    String context =
        String.join(
            "\n",
            compiler,
            Tool.NVDISASM.version(),
            Build.fingerprint("ptx", "capture/compile"),
            ENVIRONMENT.stream().map(System::getenv).toList().toString());
    cache = new BinaryCache(cacheFolder.resolve("binaries"), context, files);
  }

  /** Returns an outcome for each variant, in order. {@code target} is such as {@code sm_90}. */
  public List<Outcome> compile(List<Variant> variants, String target) {
    if (!target.matches("sm_\\d{2,3}[af]?")) {
      throw new BadInputException("found the target '" + target + "', expected one like sm_90");
    }
    List<Unit> units = variants.stream().map(variant -> Unit.of(variant, target)).toList();
    Map<Unit, Outcome> outcomes = compileInRounds(units.stream().distinct().toList());
    return units.stream().map(outcomes::get).toList();
  }

  /** The toolkit as a manifest names it, such as {@code CUDA 13.0.88}. */
  public static String name() {
    return "CUDA " + Tool.PTXAS.version();
  }

  /**
   * The first round compiles one unit of each source, which shows the macros that matter to it; the
   * next, one for each combination of their values; and so on until each unit is served.
   */
  private Map<Unit, Outcome> compileInRounds(List<Unit> units) {
    Map<Unit, Outcome> outcomes = new HashMap<>();
    Map<Unit, Set<String>> macrosOfSource = new HashMap<>();
    Function<Unit, Set<String>> known =
        unit -> macrosOfSource.computeIfAbsent(unit.keeping(Set.of()), source -> new HashSet<>());
    List<Unit> waiting = units;
    while (!waiting.isEmpty()) {
      Map<Unit, List<Unit>> groups = new LinkedHashMap<>();
      for (Unit unit : waiting) {
        groups.computeIfAbsent(unit.keeping(known.apply(unit)), key -> new ArrayList<>()).add(unit);
      }
      Iterator<Attempt> attempts =
          Parallel.map(List.copyOf(groups.values()), group -> attempt(group.get(0))).iterator();
      waiting = new ArrayList<>();
      for (List<Unit> group : groups.values()) {
        Attempt attempt = attempts.next();
        known.apply(group.get(0)).addAll(attempt.macros);
        for (Unit unit : group) {
          if (unit.agreesWith(group.get(0), attempt.macros)) {
            outcomes.put(unit, attempt.outcome);
          } else {
            waiting.add(unit);
          }
        }
      }
    }
    return outcomes;
  }

  private Attempt attempt(Unit unit) {
    try {
      BinaryCache.Entry entry = cache.find(unit).orElseGet(() -> build(unit));
      return new Attempt(new Outcome(entry.binary(), ""), entry.macros());
    } catch (CompileException e) {
      return new Attempt(
          new Outcome(null, String.valueOf(e.getMessage())), unit.source().defines().keySet());
    }
  }

  private BinaryCache.Entry build(Unit unit) {
    try {
      Translation translation = Translation.of(unit, files);
      String fileName = unit.path().getFileName().toString();
      PtxModule module = PtxModule.parse(translation.ptx(), fileName);
      Cubin cubin = Cubin.assemble(module.text(), unit, Cubin.archFor(module, unit.target()));
      Binary binary =
          new Binary(
              fileName,
              unit.target(),
              compiler,
              translation.ptx(),
              translation.instances(),
              cubin.disassemble(),
              Binary.sourcesOf(module, translation.ptx()));
      Set<String> macros = files.macrosThatMatter(unit, translation.inputs().keySet());
      BinaryCache.Entry entry = new BinaryCache.Entry(binary, translation.inputs(), macros);
      cache.put(unit, entry);
      return entry;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
