package dev.warpsweep.io.yaml;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads numbers and truth values from text, in files and on the command line alike. Where YAML, C
 * and people disagree on a spelling, it is refused. Messages have no location: the caller adds it.
 */
public final class Scalars {
  private static final Pattern WHOLE = Pattern.compile("[-+]?(\\d+|0[xX]\\p{XDigit}+)");
  private static final Pattern LEADING_ZERO = Pattern.compile("[-+]?0\\d+");
  private static final Pattern REAL =
      Pattern.compile("[-+]?(\\d+(\\.\\d*)?|\\.\\d+)([eE][-+]?\\d+)?");

  private Scalars() {}

  /** A {@link Long}, {@link Double} or {@link Boolean} if the text spells one, else the text. */
  public static Object typed(String text) {
    if (WHOLE.matcher(text).matches()) {
      return whole(text);
    } else if (REAL.matcher(text).matches()) {
      return real(text);
    }
    return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false") ? truth(text) : text;
  }

  public static long whole(String text) {
    if (LEADING_ZERO.matcher(text).matches()) {
      throw new BadInputException(
          "'" + text + "' could be octal or decimal; write it without the leading zero");
    } else if (!WHOLE.matcher(text).matches()) {
      throw new BadInputException("found '" + text + "', expected a whole number in plain digits");
    }
    try {
      return Long.decode(text);
    } catch (NumberFormatException e) {
      throw new BadInputException("'" + text + "' does not fit in 64 bits", e);
    }
  }

  public static double real(String text) {
    if (WHOLE.matcher(text).matches()) {
      return (double) whole(text);
    } else if (!REAL.matcher(text).matches() || Double.isInfinite(Double.parseDouble(text))) {
      throw new BadInputException("found '" + text + "', expected a number such as 1.5");
    }
    return Double.parseDouble(text);
  }

  public static boolean truth(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new BadInputException("found '" + text + "', expected true or false");
    }
    return Boolean.parseBoolean(text);
  }

  /** The constant of that name, in any letter case. */
  public static <E extends Enum<E>> E choice(String text, Class<E> type) {
    List<String> names =
        Stream.of(type.getEnumConstants()).map(e -> e.name().toLowerCase(Locale.ROOT)).toList();
    int index = names.indexOf(text.toLowerCase(Locale.ROOT));
    if (index < 0) {
      throw new BadInputException(Spelling.unknown("value", text, names));
    }
    return type.getEnumConstants()[index];
  }
}
