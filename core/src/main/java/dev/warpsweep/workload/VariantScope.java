package dev.warpsweep.workload;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Spelling;
import dev.warpsweep.io.yaml.Entry;
import dev.warpsweep.io.yaml.Scalars;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.workload.expr.Arithmetic;
import dev.warpsweep.workload.expr.Expression;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Works out the values in a workload file for one variant. */
final class VariantScope {
  private static final Pattern WORD = Pattern.compile("[A-Za-z_]\\w*");

  private final Supplier<String> variant;
  private final Map<String, String> params;
  private final Map<String, Object> typed;
  private final Map<String, Object> arch;
  private final Function<String, Expression> parser;

  /**
   * Variants share the last three.
   *
   * @param typed remembers what the text of a parameter's value means
   * @param arch the GPU's figures, as {@code arch.KEY}
   * @param parser that of the file's language
   */
  VariantScope(
      Supplier<String> variant,
      Map<String, String> params,
      Map<String, Object> typed,
      Map<String, Object> arch,
      Function<String, Expression> parser) {
    this.variant = variant;
    this.params = params;
    this.typed = typed;
    this.arch = arch;
    this.parser = parser;
  }

  Map<String, String> params() {
    return params;
  }

  /** The names that a list gives, each of which must be a parameter's. */
  List<String> paramsAmong(List<Entry> names) {
    for (Entry name : names) {
      if (!params.containsKey(name.text())) {
        throw name.error(Spelling.unknown("parameter", name.text(), params.keySet()));
      }
    }
    return names.stream().map(Entry::text).toList();
  }

  static boolean isName(String text) {
    return WORD.matcher(text).matches();
  }

  /** A macro's text: that of a parameter, or a whole number. */
  String macro(Entry value) {
    String text = params.get(value.text());
    return text != null ? text : Long.toString(whole(value));
  }

  /** Checks a name for {@link #with}. */
  String newName(String name) {
    if (!isName(name) || params.containsKey(name)) {
      throw new BadInputException(
          "found '" + name + "', expected a name that no parameter or outer index has");
    }
    return name;
  }

  /** The scope inside a loop, whose index reads as one more parameter. */
  VariantScope with(String index, long trip) {
    Map<String, String> more = new LinkedHashMap<>(params);
    more.put(index, Long.toString(trip));
    return new VariantScope(
        () -> variant.get() + " at " + index + "=" + trip, more, typed, arch, parser);
  }

  /** One of {@code names}: as it stands, in a parameter, or chosen as in {@code odd ? a : b}. */
  String oneOf(Entry entry, Set<String> names) {
    String word = word(entry, text -> text);
    String name =
        names.contains(word) || !word.contains("?")
            ? word
            : evaluate(entry, names, Object::toString);
    if (!names.contains(name)) {
      throw entry.error(Spelling.unknown("buffer", name, names));
    }
    return name;
  }

  boolean holds(Entry condition) {
    return whole(condition) != 0;
  }

  <T> T evaluate(Entry entry, Function<Object, T> reader) {
    return evaluate(entry, Set.of(), reader);
  }

  /** Each of {@code words} stands for itself. */
  private <T> T evaluate(Entry entry, Set<String> words, Function<Object, T> reader) {
    return given(entry)
        .as(
            text -> {
              Expression expression = parser.apply(text);
              Map<String, Object> values = new HashMap<>();
              for (String name : expression.names()) {
                values.put(
                    name,
                    words.contains(name) && !params.containsKey(name)
                        ? name
                        : valueOf(name, words));
              }
              try {
                return reader.apply(expression.value(values));
              } catch (BadInputException e) {
                throw new BadInputException(
                    (values.isEmpty() ? "" : "for " + variant.get() + ", ") + e.getMessage(), e);
              }
            });
  }

  private Entry given(Entry entry) {
    if (entry.text().equals(Workload.TO_DO) && !params.containsKey(Workload.TO_DO)) {
      throw entry.error(
          "put a value in place of " + Workload.TO_DO + ", as the line's comment says");
    }
    return entry;
  }

  private Object valueOf(String name, Set<String> words) {
    Object value =
        params.containsKey(name)
            ? typed.computeIfAbsent(params.get(name), Scalars::typed)
            : arch.get(name);
    if (value != null) {
      return value;
    }
    List<String> known =
        Stream.of(params.keySet(), arch.keySet(), words).flatMap(Set::stream).toList();
    throw new BadInputException(Spelling.unknown("name", name, known));
  }

  long whole(Entry entry, long least, long most) {
    return evaluate(
        entry,
        value -> {
          long whole = Arithmetic.whole(value);
          if (whole < least || whole > most) {
            throw new BadInputException("found " + whole + ", expected " + least + " to " + most);
          }
          return whole;
        });
  }

  long whole(Entry entry) {
    return evaluate(entry, Arithmetic::whole);
  }

  long bits(Entry entry, ElementType type) {
    return evaluate(
        entry,
        value -> {
          if (type.isFloat()) {
            return type.bitsOf(Arithmetic.real(value));
          } else if (!type.holds(Arithmetic.whole(value))) {
            throw new BadInputException(value + " does not fit in " + type);
          }
          return Arithmetic.whole(value);
        });
  }

  /** One to three extents. */
  Dim3 extent(Entry entry, int least, int most) {
    List<Entry> items = entry.list();
    int[] sizes = items.stream().mapToInt(item -> (int) whole(item, least, most)).toArray();
    if (sizes.length < 1 || sizes.length > 3) {
      throw entry.error("found " + sizes.length + " values, expected one to three");
    }
    return new Dim3(sizes[0], sizes.length > 1 ? sizes[1] : 1, sizes.length > 2 ? sizes[2] : 1);
  }

  /** A word such as a type's name, or a parameter that holds one. */
  <T> T word(Entry entry, Function<String, T> reader) {
    return given(entry).as(text -> reader.apply(params.getOrDefault(text, text)));
  }

  <E extends Enum<E>> E choice(Entry map, String key, E otherwise) {
    return map.find(key)
        .map(entry -> word(entry, text -> Scalars.choice(text, otherwise.getDeclaringClass())))
        .orElse(otherwise);
  }

  /** The text with each parameter's name replaced by its value. */
  String substitute(String text) {
    return WORD.matcher(text)
        .replaceAll(
            word -> Matcher.quoteReplacement(params.getOrDefault(word.group(), word.group())));
  }
}
