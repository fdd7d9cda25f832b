package dev.warpsweep.results;

import dev.warpsweep.io.parquet.Column;
import dev.warpsweep.io.parquet.Schema;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A typed column for each swept parameter and hardware key. */
final class AxisColumns {
  private static final Pattern WHOLE = Pattern.compile("0|-?[1-9][0-9]{0,17}");
  private static final Pattern REAL =
      Pattern.compile("-?(0|[1-9][0-9]{0,14})(\\.[0-9]+)?([eE][-+]?[0-9]{1,2})?");

  private AxisColumns() {}

  /** A name that is taken, in any letter case as SQL sees it, gets {@code param_} before it. */
  static void addTo(Schema<ResultRow> schema, Results results, Schema<ResultRow> later) {
    Set<String> taken = new HashSet<>();
    Stream.concat(schema.entries().stream(), later.entries().stream())
        .forEach(entry -> taken.add(entry.field().name()));
    Map<String, Map<String, String>> parsed = new HashMap<>();
    Set<String> swept = new LinkedHashSet<>();
    for (ResultRow row : results.rows()) {
      if (!parsed.containsKey(row.subject().params())) {
        parsed.put(row.subject().params(), row.subject().parameters());
      }
    }
    results.rows().stream()
        .map(ResultRow::subject)
        .distinct()
        .forEach(subject -> swept.addAll(subject.swept().keySet()));
    for (String name : swept) {
      add(
          schema,
          freeName(name, taken),
          "The parameter " + name,
          name,
          parsed.values(),
          row -> Objects.requireNonNull(parsed.get(row.subject().params())));
    }
    List<Map<String, String>> settings =
        results.info().hardware().stream().map(Hardware::settings).toList();
    Map<String, Map<String, String>> values = new HashMap<>();
    List<String> keys = settings.stream().flatMap(map -> map.keySet().stream()).distinct().toList();
    for (Hardware hardware : results.info().hardware()) {
      // A listed point that leaves a key alone still has a value for it.
      Map<String, String> all = new HashMap<>(hardware.settings());
      hardware.values().forEach((key, value) -> all.putIfAbsent(key, value.toString()));
      values.put(hardware.label(), all);
    }
    for (String key : keys) {
      add(
          schema,
          freeName(key, taken),
          "The hardware key " + key,
          key,
          values.values(),
          row -> Objects.requireNonNull(values.get(row.hardwareLabel())));
    }
  }

  private static String freeName(String wanted, Set<String> taken) {
    String name = wanted;
    while (!taken.add(name.toLowerCase(Locale.ROOT))) {
      name = "param_" + name;
    }
    return name;
  }

  private static void add(
      Schema<ResultRow> schema,
      String column,
      String description,
      String key,
      Collection<Map<String, String>> all,
      Function<ResultRow, Map<String, String>> ofRow) {
    List<String> texts =
        all.stream().map(map -> map.get(key)).filter(Objects::nonNull).distinct().toList();
    Column.Type type = typeOf(texts);
    schema.add(column, type, "", description, row -> parse(type, ofRow.apply(row).get(key)));
  }

  private static Column.Type typeOf(List<String> texts) {
    if (texts.stream().allMatch(WHOLE.asMatchPredicate())) {
      return Column.Type.LONG;
    } else if (texts.stream().allMatch(REAL.asMatchPredicate())) {
      return Column.Type.DOUBLE;
    }
    return Set.of("true", "false").containsAll(texts) ? Column.Type.BOOLEAN : Column.Type.TEXT;
  }

  private static @Nullable Object parse(Column.Type type, @Nullable String text) {
    if (text == null) {
      return null;
    }
    return switch (type) {
      case LONG -> Long.valueOf(text);
      case DOUBLE -> Double.valueOf(text);
      case BOOLEAN -> Boolean.valueOf(text);
      default -> text;
    };
  }
}
