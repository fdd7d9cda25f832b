package dev.warpsweep.cli;

import dev.warpsweep.results.Ranking;
import dev.warpsweep.results.Results;
import dev.warpsweep.results.Run;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Prints the ranking of each job, in as much detail as fits a terminal. */
final class RankingPrinter {
  private static final int MOST_IN_FULL = 3;
  private static final int MOST_LINES = 16;
  private static final int RUNNERS_UP = 3;

  private RankingPrinter() {}

  static void print(Results results, PrintWriter out) {
    Map<String, List<Ranking>> jobs =
        Ranking.of(results).stream()
            .collect(Collectors.groupingBy(Ranking::job, LinkedHashMap::new, Collectors.toList()));
    jobs.forEach(
        (job, rankings) -> {
          if (rankings.size() <= MOST_IN_FULL) {
            rankings.forEach(one -> table(job + " on " + one.hardwareLabel(), inFull(one), out));
          } else {
            table(job, rankings.stream().map(RankingPrinter::inBrief).toList(), out);
          }
          if (rankings.stream().anyMatch(Ranking::withCopies)) {
            out.println("  These times include host copies.");
          }
          failures(rankings, out);
          out.println();
        });
  }

  private static List<List<String>> inFull(Ranking ranking) {
    return ranking.places().stream()
        .map(
            place ->
                List.of(
                    place.name(),
                    time(place),
                    standing(place),
                    place.run().longest().bottleneck() + note(place)))
        .toList();
  }

  private static List<String> inBrief(Ranking ranking) {
    if (ranking.places().isEmpty()) {
      return List.of(ranking.hardwareLabel(), "", "", "", "nothing ran");
    }
    Ranking.Place best = ranking.places().get(0);
    String others =
        ranking.places().stream()
            .skip(1)
            .limit(RUNNERS_UP)
            .filter(place -> place.flag().isEmpty())
            .map(place -> place.name() + " " + standing(place))
            .collect(Collectors.joining(", "));
    return List.of(
        ranking.hardwareLabel(),
        time(best),
        best.name(),
        best.run().longest().bottleneck() + note(best),
        others.isEmpty() ? "" : "then " + others);
  }

  private static void failures(List<Ranking> rankings, PrintWriter out) {
    Map<List<String>, List<String>> places = new LinkedHashMap<>();
    for (Ranking ranking : rankings) {
      for (Run run : ranking.failed()) {
        places
            .computeIfAbsent(
                List.of(Ranking.nameOf(run.subject()), run.status()), key -> new ArrayList<>())
            .add(ranking.hardwareLabel());
      }
    }
    List<List<String>> lines = new ArrayList<>();
    places.forEach(
        (failure, labels) ->
            lines.add(
                List.of(
                    failure.get(0)
                        + " on "
                        + labels.get(0)
                        + (labels.size() > 1 ? " and " + (labels.size() - 1) + " more" : "")
                        + ": "
                        + failure.get(1))));
    if (!lines.isEmpty()) {
      table("No result for", lines, out);
    }
  }

  private static String standing(Ranking.Place place) {
    if (place.tied()) {
      return place.slowdown() == 1 ? "best" : "tie";
    }
    return String.format(Locale.ROOT, "%.2fx", place.slowdown());
  }

  private static String note(Ranking.Place place) {
    return (place.run().sampled() ? " (sampled)" : "")
        + (place.flag().isEmpty() ? "" : "; not comparable: " + place.flag());
  }

  private static String time(Ranking.Place place) {
    return String.format(Locale.ROOT, "%,.1f us", (double) place.timeNs() / 1000);
  }

  /** The second column holds times, and is aligned to the right. */
  private static void table(String title, List<List<String>> all, PrintWriter out) {
    out.println(title);
    List<List<String>> rows = all.subList(0, Math.min(all.size(), MOST_LINES));
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int column = 0; column < row.size(); column++) {
        String gap = " ".repeat(width(rows, column) - row.get(column).length());
        line.append("  ").append(column == 1 ? gap + row.get(column) : row.get(column) + gap);
      }
      out.println(line.toString().stripTrailing().replaceAll("\\p{Cntrl}", " "));
    }
    if (all.size() > rows.size()) {
      out.println("  and " + (all.size() - rows.size()) + " more");
    }
  }

  private static int width(List<List<String>> rows, int column) {
    return rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0);
  }
}
