package dev.warpsweep.sweep.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.workload.Axes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SearchTest {
  private static final int SIDE = 12;

  private static BitSet all(int count) {
    BitSet all = new BitSet();
    all.set(0, count);
    return all;
  }

  private static List<Integer> tried(Search search, int tries, Search.Times times) {
    List<Integer> tried = new ArrayList<>();
    for (List<Integer> batch; !(batch = search.next(tries, times)).isEmpty(); ) {
      tried.addAll(batch);
    }
    return tried;
  }

  /** Three parameters of twelve values each, which are the digits of a variant's number. */
  private static Search cube(List<BitSet> wanted, long seed) {
    List<String> values = IntStream.range(0, SIDE).mapToObj(String::valueOf).toList();
    return new Search(
        Axes.product(new TreeMap<>(Map.of("X", values, "Y", values, "Z", values))).toList(),
        wanted,
        seed);
  }

  private static double distance(int variant, int other) {
    return Math.abs(variant % SIDE - other % SIDE)
        + Math.abs(variant / SIDE % SIDE - other / SIDE % SIDE)
        + Math.abs(variant / SIDE / SIDE - other / SIDE / SIDE);
  }

  @Test
  void onTheTimesOfARealGpuItFindsOneOfTheTenBestOfAThousand() throws IOException {
    List<String[]> rows =
        Files.readAllLines(Path.of("../traces/reference/spaces/h200.csv")).stream()
            .skip(1)
            .map(line -> line.split(","))
            .toList();
    List<Map<String, String>> variants = new ArrayList<>();
    for (String[] row : rows) {
      Map<String, String> params = new LinkedHashMap<>();
      Stream.of(row[1].split(";"))
          .forEach(part -> params.put(part.split("=")[0], part.split("=")[1]));
      variants.add(params);
    }
    double[] timesNs = rows.stream().mapToDouble(row -> Double.parseDouble(row[2])).toArray();
    // Random tries would get there for all these seeds about once in 100 runs.
    for (int seed = 0; seed < 10; seed++) {
      List<Integer> tried =
          tried(
              new Search(variants, List.of(all(rows.size())), seed),
              Search.DEFAULT_TRIES,
              (gpu, variant) -> timesNs[variant]);
      assertThat(tried).hasSize(Search.DEFAULT_TRIES).doesNotHaveDuplicates();
      assertThat(tried.stream().mapToDouble(variant -> timesNs[variant]).min().orElseThrow())
          .isLessThan(1.05 * DoubleStream.of(timesNs).min().orElseThrow());
    }
  }

  @Test
  void eachGpuGetsItsOwnBestThoughAThirdOfTheVariantsFail() {
    int[] best = {2 * 144 + 3 * 12 + 9, 7 * 144 + 10 * 12 + 1};
    Search.Times times =
        (gpu, variant) ->
            variant >= 8 * 144 ? Double.POSITIVE_INFINITY : 10 + distance(variant, best[gpu]);
    assertThat(tried(cube(List.of(all(1728), all(1728)), 0), 120, times))
        .contains(best[0], best[1]);
  }

  @Test
  void moreTriesGoOnWhereFewerStoppedAndAnotherSeedGoesAnotherWay() {
    Search.Times times = (gpu, variant) -> 10 + distance(variant, 500);
    List<BitSet> wanted = List.of(all(1728), all(1000));
    List<Integer> few = tried(cube(wanted, 1), 30, times);
    assertThat(tried(cube(wanted, 1), 40, times).subList(0, 30)).isEqualTo(few);
    assertThat(tried(cube(wanted, 2), 30, times)).isNotEqualTo(few);
  }

  @Test
  void itUsesItsTriesWhereNothingRunsOrMostGpusWantNothing() {
    List<BitSet> wanted = new ArrayList<>(Collections.nCopies(20, new BitSet()));
    wanted.add(all(50));
    assertThat(tried(cube(wanted, 0), 30, (gpu, variant) -> Double.POSITIVE_INFINITY))
        .hasSize(30)
        .doesNotHaveDuplicates()
        .allMatch(variant -> variant < 50);
  }

  @Test
  void aLongSearchGoesOnPastThePointsThatAModelHolds() {
    assertThat(
            tried(cube(List.of(all(400)), 0), 320, (gpu, variant) -> 10 + distance(variant, 200)))
        .hasSize(320)
        .contains(200);
  }
}
