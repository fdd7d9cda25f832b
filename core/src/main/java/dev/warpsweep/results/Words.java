package dev.warpsweep.results;

import java.util.Locale;

/** Numbers as a reader wants them, the same under any locale. */
public final class Words {
  private Words() {}

  public static String time(double ns) {
    return scaled(ns, 1000, "ns", "µs", "ms", "s");
  }

  public static String bytes(double bytes) {
    return scaled(bytes, 1024, "bytes", "KiB", "MiB", "GiB", "TiB");
  }

  public static String count(double count) {
    return String.format(Locale.ROOT, "%,d", Math.round(count));
  }

  /** Such as "1 row" or "2,000 rows". */
  public static String count(double count, String one, String several) {
    return count(count) + " " + (Math.round(count) == 1 ? one : several);
  }

  /** Three digits, or the whole number if that has more. */
  public static String number(double value) {
    double size = Math.abs(value);
    String text =
        String.format(Locale.ROOT, size >= 100 ? "%.0f" : size >= 10 ? "%.1f" : "%.2f", value);
    return text.contains(".") ? text.replaceFirst("\\.?0+$", "") : text;
  }

  public static String percent(double pct) {
    return String.format(Locale.ROOT, Math.abs(pct) < 10 ? "%.1f %%" : "%.0f %%", pct);
  }

  /** A ratio of at least 1, as {@code 12 %} or {@code 3.4×}. */
  public static String excess(double ratio) {
    return ratio < 1.5 ? percent(100 * (ratio - 1)) : number(ratio) + "×";
  }

  private static String scaled(double value, int step, String... units) {
    int unit = 0;
    double rest = value;
    for (; Math.abs(rest) >= step && unit < units.length - 1; unit++) {
      rest /= step;
    }
    return number(rest) + " " + units[unit];
  }
}
