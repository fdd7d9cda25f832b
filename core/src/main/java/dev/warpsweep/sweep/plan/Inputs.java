package dev.warpsweep.sweep.plan;

import dev.warpsweep.BadInputException;
import dev.warpsweep.io.files.LocalStore;
import dev.warpsweep.io.files.Store;
import dev.warpsweep.io.files.TempFolder;
import dev.warpsweep.io.yaml.Entry;
import dev.warpsweep.io.yaml.YamlFile;
import dev.warpsweep.sweep.workers.Platform;
import dev.warpsweep.trace.store.StoredTrace;
import dev.warpsweep.trace.store.TraceSummary;
import dev.warpsweep.workload.Workload;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds out what each input of a sweep is: a trace, a folder of them, a workload or a sweep file.
 */
public final class Inputs {
  private static final int DEEPEST_FOLDER = 12;

  /** A trace whose manifest could be read. */
  public record Found(String location, TraceSummary summary) {}

  private final Platform platform;
  private final Map<String, Found> traces = new LinkedHashMap<>();
  private final Map<String, String> damaged = new LinkedHashMap<>();
  private final Map<Path, Entry> workloads = new LinkedHashMap<>();
  private SweepRequest request;
  private @Nullable String sweepFile;

  Inputs(SweepRequest given, Platform platform) throws IOException {
    this.platform = platform;
    request = given;
    add(given.inputs());
  }

  /** The request, completed by the sweep file if there is one. */
  SweepRequest request() {
    return request;
  }

  /** Copies of one trace count once. */
  List<Found> traces() {
    return List.copyOf(traces.values());
  }

  /** What is wrong with each trace that does not open, by its location. */
  Map<String, String> damaged() {
    return damaged;
  }

  List<Workload> workloads() {
    return workloads.entrySet().stream()
        .map(file -> new Workload(file.getKey(), file.getValue(), request.params()))
        .toList();
  }

  private void add(List<String> patterns) throws IOException {
    for (String pattern : patterns) {
      Store store = platform.store(pattern);
      List<Store.Item> items = pattern.isEmpty() ? List.of() : Globs.expand(store, pattern);
      if (items.isEmpty()) {
        throw new BadInputException(
            (sweepFile == null ? "" : sweepFile + ": inputs: ")
                + pattern
                + ": no such file or folder");
      }
      boolean any = false;
      for (Store.Item item : items) {
        any |= item.folder() ? search(store, item.location(), 0) : read(store, item.location());
      }
      if (!any) {
        throw new BadInputException(
            pattern
                + " holds no trace. To sweep workload files, name them: "
                + pattern.replaceFirst("/*$", "/*.yaml"));
      }
    }
  }

  private boolean search(Store store, String folder, int depth) throws IOException {
    List<Store.Item> items = store.list(folder);
    if (StoredTrace.isTrace(items.stream().map(Store.Item::name).toList())) {
      open(store, Store.isRemote(folder) ? folder : Path.of(folder).toRealPath().toString());
      return true;
    }
    boolean any = false;
    for (Store.Item item : items.stream().sorted(Globs.NATURAL_ORDER).toList()) {
      if (item.folder() && !item.name().startsWith(".") && depth < DEEPEST_FOLDER) {
        any |= search(store, item.location(), depth + 1);
      }
    }
    return any;
  }

  private void open(Store store, String folder) throws IOException {
    try (TempFolder scratch = TempFolder.create()) {
      store.copy(
          folder + "/" + StoredTrace.MANIFEST,
          new LocalStore(),
          scratch.path().resolve(StoredTrace.MANIFEST).toString());
      try {
        TraceSummary summary = StoredTrace.summaryOf(scratch.path());
        traces.putIfAbsent(summary.digest(), new Found(folder, summary));
      } catch (BadInputException e) {
        damaged.put(
            folder, String.valueOf(e.getMessage()).replace(scratch.path().toString(), folder));
      }
    }
  }

  private boolean read(Store store, String file) throws IOException {
    Entry root;
    try (InputStream in = store.open(file)) {
      root = YamlFile.read(file, in);
    }
    if (SweepFile.isOne(root)) {
      if (sweepFile != null) {
        throw new BadInputException(file + ": a sweep takes one sweep file, and has " + sweepFile);
      }
      sweepFile = file;
      SweepRequest more = SweepFile.read(file, root);
      request = request.over(more);
      add(more.inputs());
    } else if (Store.isRemote(file)) {
      throw new BadInputException(
          file
              + ": a workload is compiled on the driver, so it must be on the driver's disk; or capture it first");
    } else {
      addWorkload(Path.of(file), root);
    }
    return true;
  }

  private void addWorkload(Path file, Entry root) throws IOException {
    for (Path earlier : workloads.keySet()) {
      if (Files.isSameFile(earlier, file)) {
        return;
      }
    }
    workloads.put(file, root);
  }
}
