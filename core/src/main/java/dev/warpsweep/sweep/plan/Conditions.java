package dev.warpsweep.sweep.plan;

import dev.warpsweep.Spelling;
import dev.warpsweep.io.yaml.Entry;
import dev.warpsweep.io.yaml.Scalars;
import dev.warpsweep.workload.ElementType;
import dev.warpsweep.workload.expr.Expression;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** A sweep file's {@code where}, over a variant's parameters and a configuration's keys. */
final class Conditions {
  private final Map<Entry, Expression> conditions = new LinkedHashMap<>();

  Conditions(List<Entry> where, Set<String> params, Configuration any) {
    Set<String> known = new TreeSet<>(scope(any).keySet());
    known.addAll(params);
    for (Entry entry : where) {
      Expression condition = entry.as(text -> new Expression(text, ElementType::bytesOf));
      for (String name : condition.names()) {
        if (!known.contains(name)) {
          throw entry.error(Spelling.unknown("name", name, known));
        }
      }
      conditions.put(entry, condition);
    }
  }

  /** Keeps variants, given their parameters. A condition on one that they lack does not apply. */
  Predicate<Map<String, String>> on(Configuration configuration) {
    if (conditions.isEmpty()) {
      return params -> true;
    }
    Map<String, Object> hardware = scope(configuration);
    return params -> {
      Map<String, Object> scope = new HashMap<>(hardware);
      params.forEach((name, text) -> scope.put(name, Scalars.typed(text)));
      return conditions.entrySet().stream()
          .filter(condition -> scope.keySet().containsAll(condition.getValue().names()))
          .allMatch(
              condition -> condition.getKey().as(unused -> condition.getValue().holds(scope)));
    };
  }

  private static Map<String, Object> scope(Configuration configuration) {
    Map<String, Object> scope = new HashMap<>(configuration.figures());
    configuration.figures().forEach((key, value) -> scope.put("arch." + key, value));
    scope.put("arch", configuration.architecture().name());
    return scope;
  }
}
