package dev.warpsweep;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Rows of cells, padded into columns for a terminal. Numbers stand to the right. */
public final class TextTable {
  private final List<List<String>> rows = new ArrayList<>();
  private final BitSet numeric = new BitSet();

  public TextTable(String... headings) {
    rows.add(List.of(headings));
  }

  /** Whole numbers get thousands separators, and others one decimal. Null shows as a dash. */
  public void add(@Nullable Object... cells) {
    List<String> row = new ArrayList<>();
    for (Object cell : cells) {
      if (cell instanceof Number number) {
        numeric.set(row.size());
        row.add(
            cell instanceof Double real
                ? String.format(Locale.ROOT, "%,.1f", real)
                : String.format(Locale.ROOT, "%,d", number.longValue()));
      } else {
        row.add(cell == null ? "-" : plain(cell.toString()));
      }
    }
    rows.add(row);
  }

  /** Keeps text from a file from steering the terminal. */
  public static String plain(String text) {
    return text.replaceAll("\\p{Cc}", " ");
  }

  @Override
  public String toString() {
    return first(rows.size() - 1);
  }

  /** The headings, at most this many rows, and a count of the rest. */
  public String first(int count) {
    List<List<String>> shown = rows.subList(0, Math.min(rows.size(), count + 1));
    int[] widths = new int[rows.get(0).size()];
    Arrays.setAll(
        widths, column -> shown.stream().mapToInt(row -> row.get(column).length()).max().orElse(0));
    StringBuilder text = new StringBuilder();
    for (List<String> row : shown) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < widths.length; column++) {
        String padding = " ".repeat(widths[column] - row.get(column).length());
        line.append("  ")
            .append(numeric.get(column) ? padding + row.get(column) : row.get(column) + padding);
      }
      text.append(line.toString().stripTrailing()).append('\n');
    }
    int rest = rows.size() - shown.size();
    return text + (rest == 0 ? "" : "  and " + rest + " more\n");
  }
}
