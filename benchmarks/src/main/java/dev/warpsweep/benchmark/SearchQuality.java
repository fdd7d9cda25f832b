package dev.warpsweep.benchmark;

import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.dataformat.csv.CsvMapper;
import com.fasterxml.jackson.dataformat.csv.CsvSchema;
import dev.warpsweep.BadInputException;
import dev.warpsweep.sweep.search.Search;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * Holds the search of {@code tune} against random search, by looking times up in a measured table.
 */
final class SearchQuality {
  private static final int SEEDS = 100;
  private static final int[] TRIES = {25, 50, Search.DEFAULT_TRIES};

  private SearchQuality() {}

  /**
   * A table has a column {@code time_ns}, and either one named {@code variant} or the parameters
   * before the time. Tables that are given together are GPUs of one search, over the variants that
   * all of them have.
   */
  static void print(List<Path> files) throws IOException {
    List<Map<Map<String, String>, Double>> tables = new ArrayList<>();
    for (Path file : files) {
      tables.add(read(file));
    }
    List<Map<String, String>> variants =
        tables.get(0).keySet().stream()
            .filter(variant -> tables.stream().allMatch(table -> table.containsKey(variant)))
            .toList();
    if (variants.isEmpty()) {
      throw new BadInputException("the tables have no variant in common");
    }
    double[][] timesNs =
        tables.stream()
            .map(table -> variants.stream().mapToDouble(table::get).toArray())
            .toArray(double[][]::new);
    BitSet all = new BitSet();
    all.set(0, variants.size());
    List<List<Integer>> searched = new ArrayList<>();
    List<List<Integer>> random = new ArrayList<>();
    for (int seed = 0; seed < SEEDS; seed++) {
      Search search = new Search(variants, Collections.nCopies(tables.size(), all), seed);
      List<Integer> tried = new ArrayList<>();
      Search.Times times = (gpu, variant) -> timesNs[gpu][variant];
      Stream.generate(() -> search.next(Search.DEFAULT_TRIES, times))
          .takeWhile(batch -> !batch.isEmpty())
          .forEach(tried::addAll);
      searched.add(tried);
      random.add(
          new SplittableRandom(seed)
              .ints(0, variants.size())
              .distinct()
              .limit(tried.size())
              .boxed()
              .toList());
    }
    System.out.printf(
        Locale.ROOT,
        "%n%,d variants, %d seeds. Mean loss, worst loss, seeds within 5 %%%n%n| Table | Tries | Search | Random |%n|---|--:|--:|--:|%n",
        variants.size(),
        SEEDS);
    for (int gpu = 0; gpu < files.size(); gpu++) {
      for (int tries : TRIES) {
        System.out.printf(
            Locale.ROOT,
            "| %s | %d | %s | %s |%n",
            files.get(gpu).getFileName(),
            tries,
            losses(searched, tries, timesNs[gpu]),
            losses(random, tries, timesNs[gpu]));
      }
    }
  }

  private static String losses(List<List<Integer>> runs, int tries, double[] timesNs) {
    double bestNs = DoubleStream.of(timesNs).min().orElseThrow();
    double[] lossesPct =
        runs.stream()
            .mapToDouble(
                run ->
                    run.stream()
                        .limit(tries)
                        .mapToDouble(variant -> timesNs[variant])
                        .min()
                        .orElseThrow())
            .map(pickNs -> 100 * (pickNs / bestNs - 1))
            .toArray();
    return String.format(
        Locale.ROOT,
        "%.1f %%, %.1f %%, %d",
        DoubleStream.of(lossesPct).average().orElseThrow(),
        DoubleStream.of(lossesPct).max().orElseThrow(),
        DoubleStream.of(lossesPct).filter(loss -> loss <= 5).count());
  }

  private static Map<Map<String, String>, Double> read(Path file) throws IOException {
    Map<Map<String, String>, Double> timesNs = new LinkedHashMap<>();
    try (MappingIterator<Map<String, String>> rows =
        new CsvMapper()
            .readerForMapOf(String.class)
            .with(CsvSchema.emptySchema().withHeader())
            .readValues(file.toFile())) {
      for (Map<String, String> row : rows.readAll()) {
        Stream<String> settings =
            row.containsKey("variant")
                ? Stream.of(row.get("variant").split(";"))
                : row.entrySet().stream()
                    .takeWhile(cell -> !cell.getKey().equals("time_ns"))
                    .map(Object::toString);
        Map<String, String> params = new LinkedHashMap<>();
        settings
            .map(setting -> setting.split("=", 2))
            .forEach(pair -> params.put(pair[0].toLowerCase(Locale.ROOT), pair[1]));
        timesNs.put(params, Double.valueOf(Objects.requireNonNull(row.get("time_ns"))));
      }
    }
    return timesNs;
  }
}
