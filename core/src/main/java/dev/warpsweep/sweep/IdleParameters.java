package dev.warpsweep.sweep;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.warpsweep.capture.Compiled;
import dev.warpsweep.compile.Binary;
import dev.warpsweep.workload.Variant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds swept parameters that change nothing. A misspelt macro would otherwise pass as a tie. */
final class IdleParameters {
  private IdleParameters() {}

  /** A warning for each. */
  static List<String> among(List<Compiled> compiled) {
    List<String> warnings = new ArrayList<>();
    compiled.stream()
        .collect(groupingBy(each -> each.variant().workload(), LinkedHashMap::new, toList()))
        .forEach(
            (workload, own) ->
                own.get(0).variant().swept().stream()
                    .filter(name -> isIdle(name, own))
                    .forEach(name -> warnings.add(warning(name, own.get(0).variant()))));
    return warnings;
  }

  private static boolean isIdle(String name, List<Compiled> compiled) {
    Map<Map<String, String>, Map<String, Set<Object>>> siblings =
        compiled.stream()
            .collect(
                groupingBy(
                    each -> without(name, each.variant().params()),
                    groupingBy(
                        each -> each.variant().params().getOrDefault(name, ""),
                        mapping(IdleParameters::whatRuns, toSet()))));
    return siblings.values().stream().anyMatch(byValue -> byValue.size() > 1)
        && siblings.values().stream().allMatch(byValue -> Set.copyOf(byValue.values()).size() == 1);
  }

  private static Map<String, String> without(String name, Map<String, String> params) {
    Map<String, String> others = new HashMap<>(params);
    others.remove(name);
    return others;
  }

  private static Object whatRuns(Compiled compiled) {
    Variant variant = compiled.variant();
    return List.of(
        compiled instanceof Compiled.Ready ready ? codeOf(ready.binary()) : "",
        variant.source().flags(),
        variant.source().maxRegisters(),
        variant.buffers(),
        variant.constants(),
        variant.launches());
  }

  private static String codeOf(Binary binary) {
    return binary.ptx().isEmpty() ? binary.digest() : binary.ptx();
  }

  private static String warning(String name, Variant variant) {
    return "Warning: in %s, the swept values of %s all give the same code and launch. %s"
        .formatted(
            variant.workload(),
            name,
            variant.source().isTriton()
                ? "Has the kernel a tl.constexpr of that name, or for num_stages a loop to pipeline?"
                : variant.source().defines().containsKey(name)
                    ? "Does the kernel use a macro of that name?"
                    : "If it is a macro, list it in 'defines'.");
  }
}
