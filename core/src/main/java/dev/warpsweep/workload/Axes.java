package dev.warpsweep.workload;

import dev.warpsweep.BadInputException;
import dev.warpsweep.io.yaml.Entry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Named lists of values, and their cross product. */
public final class Axes {
  private Axes() {}

  /** Reads command-line words such as {@code TILE=8,16}. Messages name {@code option}. */
  public static Map<String, List<String>> parse(String option, List<String> words) {
    Map<String, List<String>> axes = new LinkedHashMap<>();
    for (String word : words) {
      String[] halves = word.split("=", 2);
      List<String> values =
          Stream.of(halves[halves.length - 1].split(",", -1))
              .map(String::strip)
              .distinct()
              .toList();
      if (halves.length < 2 || halves[0].isBlank() || values.contains("")) {
        throw new BadInputException(
            option + ": found '" + word + "', expected NAME=VALUE,VALUE,...");
      } else if (axes.put(halves[0].strip(), values) != null) {
        throw new BadInputException(
            option + ": " + halves[0] + " is given twice; list its values with commas");
      }
    }
    return axes;
  }

  /** Reads a map whose values are lists or single values. */
  public static Map<String, List<String>> read(Map<String, Entry> entries) {
    Map<String, List<String>> axes = new LinkedHashMap<>();
    entries.forEach(
        (name, entry) -> {
          if (entry.list().isEmpty()) {
            throw entry.error("found an empty list, expected at least one value");
          }
          axes.put(name, entry.list().stream().map(Entry::text).distinct().toList());
        });
    return axes;
  }

  /** How many combinations there are; a double, so that it cannot overflow. */
  public static double size(Map<String, List<String>> axes) {
    return axes.values().stream().mapToDouble(List::size).reduce(1, (a, b) -> a * b);
  }

  /** Every combination, the last axis changing fastest. */
  public static Stream<Map<String, String>> product(Map<String, List<String>> axes) {
    return LongStream.range(0, (long) size(axes)).mapToObj(index -> point(axes, index));
  }

  /** The combination that has this place in the {@link #product}. */
  public static Map<String, String> point(Map<String, List<String>> axes, long index) {
    Map<String, String> point = new LinkedHashMap<>();
    long stride = 1;
    for (List<String> values : axes.values()) {
      stride *= values.size();
    }
    for (Map.Entry<String, List<String>> axis : axes.entrySet()) {
      List<String> values = axis.getValue();
      stride /= values.size();
      point.put(axis.getKey(), values.get((int) (index / stride % values.size())));
    }
    return point;
  }
}
