package dev.warpsweep.sweep.plan;

import dev.warpsweep.BadInputException;
import dev.warpsweep.io.files.Store;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** Expands {@code * ? [ab] {a,b}} within the names of a location, on any file system. */
final class Globs {
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");
  private static final Pattern NUMBER = Pattern.compile("\\d{1,19}");

  /** By name, with numbers by their value: TILE=8 comes before TILE=16. */
  static final Comparator<Store.Item> NATURAL_ORDER =
      Comparator.comparing(
          item ->
              NUMBER
                  .matcher(item.name())
                  .replaceAll(digits -> "0".repeat(19 - digits.group().length()) + "$0"));

  private Globs() {}

  /** A name that exists as it is written stands for itself. */
  static List<Store.Item> expand(Store store, String pattern) throws IOException {
    Optional<Store.Item> literal = store.find(pattern);
    if (literal.isPresent() || !WILDCARD.matcher(pattern).find()) {
      return literal.stream().toList();
    }
    String trimmed = pattern.replaceFirst("/+$", "");
    int slash = trimmed.lastIndexOf('/');
    String name = trimmed.substring(slash + 1);
    PathMatcher matcher;
    try {
      matcher = FileSystems.getDefault().getPathMatcher("glob:" + name);
    } catch (PatternSyntaxException e) {
      throw new BadInputException(
          pattern + ": no such file, and no valid pattern: " + e.getDescription(), e);
    }
    List<Store.Item> matches = new ArrayList<>();
    for (Store.Item folder : expand(store, slash < 0 ? "./" : trimmed.substring(0, slash + 1))) {
      store.list(folder.location()).stream()
          .filter(item -> !item.name().startsWith(".") && matcher.matches(Path.of(item.name())))
          .sorted(NATURAL_ORDER)
          .forEach(matches::add);
    }
    return matches;
  }
}
