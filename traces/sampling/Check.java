import dev.warpsweep.model.Counter;
import dev.warpsweep.results.Figure;
import dev.warpsweep.results.ResultFiles;
import dev.warpsweep.results.ResultRow;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Holds the results of a sweep against those of the same sweep with {@code --exact}, and prints how
 * far they are off for each configuration and workload. See docs/sampling.md.
 */
public class Check {
  /** Traffic is compared against 2 MiB at least. */
  private static final double LEAST_SECTORS = 65_536;

  private record Pair(ResultRow estimate, ResultRow exact) {
    double timePct() {
      return 100 * Math.abs((double) estimate.timeNs() / exact.timeNs() - 1);
    }

    double addressesPct() {
      return Stream.of(
              Counter.GLOBAL_LOAD_SECTORS,
              Counter.GLOBAL_STORE_SECTORS,
              Counter.GLOBAL_ATOMIC_SECTORS,
              Counter.LOCAL_LOAD_SECTORS,
              Counter.TEXTURE_REQUESTS,
              Counter.SHARED_WAVEFRONTS)
          .mapToDouble(counter -> offPct(1, counter))
          .max()
          .orElseThrow();
    }

    double dramPct() {
      return offPct(LEAST_SECTORS, Counter.DRAM_READ_SECTORS, Counter.DRAM_WRITE_SECTORS);
    }

    private double offPct(double least, Counter... counters) {
      double off =
          Stream.of(counters).mapToLong(each -> Math.abs(estimate.get(each) - exact.get(each))).sum();
      return 100 * off / Math.max(least, Stream.of(counters).mapToLong(exact::get).sum());
    }
  }

  public static void main(String[] folders) {
    Map<List<Object>, ResultRow> exact =
        rowsOf(folders[1]).collect(Collectors.toMap(Check::keyOf, row -> row));
    Map<String, Map<String, List<Pair>>> pairs = new TreeMap<>();
    rowsOf(folders[0])
        .filter(row -> exact.containsKey(keyOf(row)))
        .forEach(
            row ->
                pairs
                    .computeIfAbsent(row.hardwareLabel(), label -> new TreeMap<>())
                    .computeIfAbsent(row.subject().workload(), name -> new ArrayList<>())
                    .add(new Pair(row, exact.get(keyOf(row)))));
    System.out.println("% off in time, address counters and DRAM traffic");
    pairs.forEach(
        (hardware, workloads) -> {
          workloads.forEach((name, own) -> print(hardware + " " + name, List.of(own)));
          print(hardware + " mean", List.copyOf(workloads.values()));
          List<Pair> all = workloads.values().stream().flatMap(List::stream).toList();
          long within =
              all.stream()
                  .filter(pair -> pair.timePct() <= pair.estimate.get(Figure.SAMPLING_ERROR_PCT))
                  .count();
          System.out.println(within + " of " + all.size() + " rows are within sampling_error_pct");
        });
  }

  private static Stream<ResultRow> rowsOf(String folder) {
    return ResultFiles.read(Path.of(folder)).rows().stream().filter(ResultRow::ok);
  }

  private static List<Object> keyOf(ResultRow row) {
    return List.of(
        row.subject().workload(), row.subject().variant(), row.launch(), row.hardwareLabel());
  }

  private static void print(String name, List<List<Pair>> workloads) {
    System.out.printf(
        Locale.ROOT,
        "%-48s %5.1f %5.1f %5.1f%n",
        name,
        mean(workloads, Pair::timePct),
        mean(workloads, Pair::addressesPct),
        mean(workloads, Pair::dramPct));
  }

  /** First within each workload, so that a long sweep weighs no more than a short one. */
  private static double mean(List<List<Pair>> workloads, ToDoubleFunction<Pair> error) {
    return workloads.stream()
        .mapToDouble(own -> own.stream().mapToDouble(error).average().orElseThrow())
        .average()
        .orElseThrow();
  }
}
