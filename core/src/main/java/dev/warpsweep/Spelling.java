package dev.warpsweep;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Words for a name that is none of the known ones. */
public final class Spelling {
  private static final int MOST_LISTED = 16;

  private Spelling() {}

  /** Such as {@code unknown key 'gird'; did you mean 'grid'?}. */
  public static String unknown(String what, String found, Collection<String> known) {
    String start = "unknown " + what + " '" + found + "'";
    String lower = found.toLowerCase(Locale.ROOT);
    Optional<String> nearest =
        known.stream().min(Comparator.comparingInt(name -> distance(lower, name)));
    if (nearest.isEmpty()) {
      return start + "; there are none here";
    }
    boolean close = distance(lower, nearest.get()) <= Math.max(2, found.length() / 3);
    return close || known.size() > MOST_LISTED
        ? start + "; did you mean '" + nearest.get() + "'?"
        : start + "; expected one of " + String.join(", ", known);
  }

  /** The Levenshtein distance, whatever the case of {@code name}; less for one cut short. */
  private static int distance(String lower, String name) {
    String other = name.toLowerCase(Locale.ROOT);
    if (lower.length() > 2 && other.startsWith(lower)) {
      return other.equals(lower) ? -1 : 0;
    }
    return LevenshteinDistance.getDefaultInstance().apply(lower, other);
  }
}
