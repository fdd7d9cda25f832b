package dev.warpsweep.sweep.search;

import dev.warpsweep.io.yaml.Scalars;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * One swept parameter, as the search sees it: values that are numbered, and how far apart they lie.
 */
final class Axis {
  private final Map<String, Integer> indices = new HashMap<>();
  private final boolean ordered;

  /**
   * {@code values} are distinct. Numbers are put in order; other values are all equally far apart.
   */
  Axis(List<String> values) {
    ordered = values.stream().allMatch(text -> Scalars.typed(text) instanceof Number);
    values.stream()
        .sorted(
            Comparator.comparingDouble(
                text -> ordered ? ((Number) Scalars.typed(text)).doubleValue() : 0))
        .forEach(text -> indices.put(text, indices.size()));
  }

  int size() {
    return indices.size();
  }

  int indexOf(String value) {
    return Objects.requireNonNull(indices.get(value));
  }

  /** For values that are so many steps apart, from 0 to 1. */
  double squaredDistance(int steps) {
    double distance = ordered ? steps / (size() - 1.0) : Math.min(1, steps);
    return distance * distance;
  }
}
