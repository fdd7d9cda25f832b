package dev.warpsweep.workload;

import dev.warpsweep.BadInputException;
import dev.warpsweep.io.yaml.Entry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Reads what a variant compiles, and how.
 *
 * @param beside resolves a path that the file gives
 */
record SourceReader(Entry root, Function<String, Path> beside) {
  /** The keys that tell the compiler something. */
  static final List<String> KEYS = List.of("defines", "include", "flags", "max_registers");

  Variant.Source read(VariantScope scope, boolean template) {
    String path =
        scope.word(root.get("source"), name -> existing(name, "file", Files::isRegularFile));
    boolean triton = Variant.Source.isTriton(path);
    if (triton && root.has("flags")) {
      throw root.get("flags").error("has no meaning for a .py source, which nvcc does not compile");
    }
    for (Map.Entry<String, String> param : scope.params().entrySet()) {
      // Triton would take it as a string, which counts as true.
      if (triton && param.getValue().equals(Workload.TO_DO)) {
        throw root.get("params")
            .get(param.getKey())
            .error("put a value in place of " + Workload.TO_DO);
      }
    }
    Variant.Source source =
        new Variant.Source(
            path,
            defines(scope, template, triton),
            root.list("include").stream()
                .map(folder -> folder.as(name -> existing(name, "folder", Files::isDirectory)))
                .toList(),
            root.find("flags").map(flags -> CompilerFlags.read(flags, scope)).orElse(List.of()),
            root.find("max_registers").map(count -> (int) scope.whole(count, 0, 255)).orElse(0));
    if (!source.isCubin()) {
      return source;
    }
    for (String key : KEYS) {
      if (!root.list(key).isEmpty()) {
        throw root.get(key).error("has no meaning for a .cubin, which is compiled already");
      }
    }
    return new Variant.Source(source.path(), Map.of(), List.of(), List.of(), 0);
  }

  private Map<String, String> defines(VariantScope scope, boolean template, boolean triton) {
    Map<String, String> defines = new LinkedHashMap<>(scope.params());
    if (root.find("defines").filter(Entry::isMap).isPresent()) {
      // A macro can break a source. Triton ignores a name that is no parameter of the kernel.
      defines.keySet().removeIf(name -> !triton);
      root.get("defines")
          .map()
          .forEach((name, value) -> defines.put(macroName(name, value), scope.macro(value)));
    } else if (template || root.has("defines")) {
      defines.keySet().retainAll(scope.paramsAmong(root.list("defines")));
    }
    defines.remove("kernel");
    return defines;
  }

  private static String macroName(String name, Entry value) {
    if (!VariantScope.isName(name)) {
      throw value.error("expected a name of letters, digits and _");
    }
    return name;
  }

  private String existing(String relative, String kind, Predicate<Path> exists) {
    Path path = beside.apply(relative);
    if (!exists.test(path)) {
      throw new BadInputException("no such " + kind + ": " + path);
    }
    return path.toString();
  }
}
