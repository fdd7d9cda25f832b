package dev.warpsweep.capture.execute;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Seeded choices for writing source code. */
final class Choices {
  private static final Pattern HOLE = Pattern.compile("@(\\w+)");

  private final SplittableRandom random;

  Choices(long seed) {
    random = new SplittableRandom(seed);
  }

  int below(int bound) {
    return random.nextInt(bound);
  }

  boolean oneIn(int cases) {
    return below(cases) == 0;
  }

  <T> T of(List<T> candidates) {
    return candidates.get(below(candidates.size()));
  }

  /** One of some words that stand apart by spaces. */
  String word(String words) {
    return of(List.of(words.split(" ")));
  }

  /** One line of a table of forms, with each {@code @name} in it replaced. */
  String form(String table, UnaryOperator<String> filler) {
    return fill(of(table.lines().toList()), filler);
  }

  static String fill(String form, UnaryOperator<String> filler) {
    return HOLE.matcher(form)
        .replaceAll(hole -> Matcher.quoteReplacement(filler.apply(hole.group(1))));
  }
}
