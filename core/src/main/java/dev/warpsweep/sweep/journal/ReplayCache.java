package dev.warpsweep.sweep.journal;

import dev.warpsweep.Digests;
import dev.warpsweep.io.files.CacheFolder;
import dev.warpsweep.io.files.Caches;
import dev.warpsweep.io.files.LocalStore;
import dev.warpsweep.io.files.Store;
import dev.warpsweep.io.json.PackedJson;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.sweep.plan.Configuration;
import dev.warpsweep.trace.store.StoredTrace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The finished replays of one trace, and of every trace that differs from it only in its names. */
public final class ReplayCache {
  private static final String KIND = "replays";
  private static final Map<String, Object> UNDER_WAY = new ConcurrentHashMap<>();

  record Entry(List<ResultRow> rows) {}

  private final CacheFolder folder = CacheFolder.at(Caches.home());
  private final String trace;

  /**
   * @param context all that shapes the rows apart from the trace and the hardware
   */
  public ReplayCache(StoredTrace stored, Path traceFolder, String context) throws IOException {
    // With the checksums, a table that has been damaged since is read again, and so reported.
    StringBuilder identity = new StringBuilder(context).append(stored.namelessDigest());
    Store disk = new LocalStore();
    for (Store.Item file : disk.list(traceFolder.toString())) {
      if (!file.name().equals(StoredTrace.MANIFEST)) {
        identity.append(' ').append(disk.checksum(file.location()));
      }
    }
    trace = identity.toString();
  }

  /**
   * The rows on each configuration, in order. They may name another subject than the caller's.
   *
   * @param replay gives the rows on those that the cache lacks
   */
  public List<List<ResultRow>> get(
      List<Configuration> configurations,
      Function<List<Configuration>, List<List<ResultRow>>> replay) {
    List<String> keys =
        configurations.stream().map(each -> Digests.of(trace + each.hardware())).toList();
    // A task that has an identical trace waits here, and then finds these rows.
    String task = Digests.of(keys.toString());
    synchronized (UNDER_WAY.computeIfAbsent(task, unused -> new Object())) {
      try {
        List<Optional<Entry>> found =
            keys.stream().map(key -> PackedJson.find(folder, KIND, key, Entry.class)).toList();
        List<Configuration> missing =
            IntStream.range(0, keys.size())
                .filter(index -> found.get(index).isEmpty())
                .mapToObj(configurations::get)
                .toList();
        Iterator<List<ResultRow>> fresh =
            missing.isEmpty() ? Collections.emptyIterator() : replay.apply(missing).iterator();
        List<List<ResultRow>> runs = new ArrayList<>();
        for (String key : keys) {
          runs.add(
              found.get(runs.size()).map(Entry::rows).orElseGet(() -> keep(key, fresh.next())));
        }
        return runs;
      } finally {
        UNDER_WAY.remove(task);
      }
    }
  }

  private List<ResultRow> keep(String key, List<ResultRow> rows) {
    try {
      PackedJson.put(folder, KIND, key, new Entry(rows));
    } catch (UncheckedIOException unwritable) {
      // Stored traces can be swept where there is no cache to write, as on many executors.
    }
    return rows;
  }
}
