package dev.warpsweep.workload;

import dev.warpsweep.BadInputException;
import dev.warpsweep.io.yaml.Scalars;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finds the parameters that size the job, for a file that names no {@code problem}. The winner of
 * {@code N: [256, 512]} must not be 256, while that of a padding or a tile size is what is sought.
 *
 * @param variantAt the variant for any values of the parameters, whatever {@code where} says
 */
record ProblemSizes(Function<Map<String, String>, Variant> variantAt) {
  /** A variant with one parameter set to {@code value}. */
  private record Trial(Object value, Variant variant) {}

  /** Tries each value of each axis in the first and the last of the {@code kept} combinations. */
  List<String> among(Map<String, List<String>> axes, List<Map<String, String>> kept) {
    return axes.keySet().stream()
        .filter(name -> axes.getOrDefault(name, List.of()).size() > 1)
        .filter(
            name ->
                Stream.of(kept.get(0), kept.get(kept.size() - 1))
                    .anyMatch(
                        point -> isSize(trials(point, name, axes.getOrDefault(name, List.of())))))
        .toList();
  }

  private List<Trial> trials(Map<String, String> point, String name, List<String> values) {
    List<Trial> trials = new ArrayList<>();
    for (String value : values) {
      Map<String, String> changed = new LinkedHashMap<>(point);
      changed.put(name, value);
      try {
        trials.add(new Trial(Scalars.typed(value), variantAt.apply(changed)));
      } catch (BadInputException ignored) {
        // Such a combination is one that "where" leaves out, or it is reported in its turn.
      }
    }
    return trials;
  }

  private static boolean isSize(List<Trial> trials) {
    List<Trial> numbers =
        trials.stream()
            .filter(trial -> number(trial) > 0)
            .sorted(Comparator.comparingDouble(ProblemSizes::number))
            .toList();
    if (numbers.size() < 2) {
      // A list of data sets: the same buffers, from files of other lengths.
      return trials.stream().map(trial -> fileBytes(trial.variant)).distinct().count() > 1;
    }
    Trial low = numbers.get(0);
    Trial high = numbers.get(numbers.size() - 1);
    // Data grows in step with a size, or faster. A padding or a rounding adds next to nothing.
    double leastGrowth = Math.sqrt(number(high) / number(low));
    Map<String, Long> before = elements(low.variant);
    return leastGrowth > 1
        && elements(high.variant).entrySet().stream()
            .anyMatch(
                after ->
                    after.getValue()
                            >= leastGrowth * before.getOrDefault(after.getKey(), Long.MAX_VALUE)
                        && after.getValue() > 0);
  }

  private static long fileBytes(Variant variant) {
    return variant.buffers().stream()
        .filter(each -> each.fill() instanceof Fill.File)
        .mapToLong(Allocation::bytes)
        .sum();
  }

  private static double number(Trial trial) {
    return trial.value instanceof Number number ? number.doubleValue() : 0;
  }

  /**
   * The lengths of what holds the job's data: all that is filled, and the largest buffer. Where one
   * kernel hands partial results to another, the largest may be scratch space, and does not count.
   */
  private static Map<String, Long> elements(Variant variant) {
    Map<String, Long> counts = new LinkedHashMap<>();
    Stream.concat(variant.buffers().stream(), variant.constants().stream())
        .filter(each -> !(each.fill() instanceof Fill.Zeros))
        .forEach(each -> counts.put(each.name(), each.count()));
    if (counts.isEmpty()
        || variant.launches().stream().map(KernelCall::kernel).distinct().count() == 1) {
      variant.buffers().stream()
          .mapToLong(Allocation::count)
          .max()
          .ifPresent(most -> counts.put("", most));
    }
    return counts;
  }
}
