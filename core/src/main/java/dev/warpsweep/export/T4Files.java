package dev.warpsweep.export;

import dev.warpsweep.BadInputException;
import dev.warpsweep.io.files.Store;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.Results;
import dev.warpsweep.results.Run;
import dev.warpsweep.results.Words;
import dev.warpsweep.sweep.workers.Workers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Results for autotuners: a T4 file for each workload on each configuration. */
public final class T4Files implements Piece {
  private static final int BYTES_A_VARIANT = 800;

  private final Results results;
  private final Map<List<String>, List<Run>> files = new LinkedHashMap<>();
  private long variants;

  public T4Files(Results results, List<ResultRow> selected, RandomSubset sample) {
    this.results = results;
    Set<String> keys =
        selected.stream()
            .map(results::runKey)
            .filter(key -> sample.keeps(key, -1))
            .collect(Collectors.toSet());
    for (Run run : Run.of(results.rows())) {
      if (keys.contains(results.runKey(run.launches().get(0)))) {
        files
            .computeIfAbsent(
                List.of(run.subject().workload(), run.hardwareLabel()), file -> new ArrayList<>())
            .add(run);
        variants++;
      }
    }
    if (files.isEmpty()) {
      throw new BadInputException("no variant's first launch is left after --where and --sample");
    }
  }

  @Override
  public String name() {
    return "t4";
  }

  @Override
  public String size() {
    return "t4: "
        + Words.count((double) variants, "configuration", "configurations")
        + " in "
        + Words.count(files.size(), "file", "files")
        + ", roughly "
        + Words.bytes((double) variants * BYTES_A_VARIANT);
  }

  @Override
  public long writeFolder(Store store, String folder, Supplier<Workers> workers)
      throws IOException {
    for (Map.Entry<List<String>, List<Run>> file : files.entrySet()) {
      String path = file.getKey().stream().map(Export::fileName).collect(Collectors.joining("/"));
      T4Writer.write(results, file.getValue(), store.create(folder + "/" + path + ".json"));
    }
    return variants;
  }

  @Override
  public long writeFile(Store store, String file, Supplier<Workers> workers) throws IOException {
    if (files.size() > 1) {
      throw new BadInputException(
          "--out: a T4 file holds one workload on one GPU, and "
              + files.size()
              + " are selected; name a folder, or narrow --where");
    }
    T4Writer.write(results, files.values().iterator().next(), store.create(file));
    return variants;
  }
}
