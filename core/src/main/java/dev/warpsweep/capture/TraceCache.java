package dev.warpsweep.capture;

import dev.warpsweep.Build;
import dev.warpsweep.Digests;
import dev.warpsweep.capture.program.Backend;
import dev.warpsweep.compile.Binary;
import dev.warpsweep.io.files.CacheFolder;
import dev.warpsweep.io.files.LocalStore;
import dev.warpsweep.trace.store.TraceSummary;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Traces kept between sweeps, each under a digest of everything that shapes it. */
public final class TraceCache {
  private static final String BUILD = Build.fingerprint(TraceCache.class, Backends.class);

  // An entry is a folder with these two.
  private static final String TRACE = "trace";
  private static final String CHECKSUM = "checksum";

  private final CacheFolder folder;

  public TraceCache(Path cacheFolder) {
    folder = CacheFolder.at(cacheFolder);
  }

  /**
   * Changes with the variant, its data, its code, the compiler, the sampling and warpsweep itself.
   */
  public static String key(Compiled.Ready compiled, Sampling sampling) {
    return key(compiled, sampling.toString());
  }

  private static String key(Compiled.Ready compiled, String sampling) {
    Binary binary = compiled.binary();
    return Digests.of(
        String.join(
            "\n",
            BUILD,
            compiled.variant().toString(),
            sampling,
            binary.target(),
            binary.compiler(),
            binary.digest(),
            binary.ptx(),
            new TreeMap<>(binary.sources()).toString()));
  }

  /**
   * The variant's trace, captured now if it is not there or is damaged. See {@link Capture#run}.
   */
  public Path get(Compiled.Ready compiled, Backend backend, Sampling sampling) {
    String forAny = backend.name() + "-" + key(compiled, "any");
    String forThis = backend.name() + "-" + key(compiled, sampling);
    return Stream.of(forAny, forThis)
        .flatMap(name -> folder.use("traces", name).stream())
        .filter(TraceCache::isSound)
        .findFirst()
        .orElseGet(
            () ->
                folder.add(
                    "traces",
                    place -> capture(compiled, backend, sampling, place) ? forThis : forAny,
                    TraceCache::isSound))
        .resolve(TRACE);
  }

  /** Returns whether the trace depends on the sampling, or on the GPUs that it names. */
  private static boolean capture(
      Compiled.Ready compiled, Backend backend, Sampling sampling, Path entry) throws IOException {
    TraceSummary trace = Capture.run(compiled, backend, sampling, entry.resolve(TRACE));
    LocalStore.write(entry.resolve(CHECKSUM), checksum(entry));
    return trace.manifest().launches().stream()
        .anyMatch(launch -> !launch.sample().isEmpty() || launch.residentBlocks() > 0);
  }

  private static boolean isSound(Path entry) {
    try {
      return Files.readString(entry.resolve(CHECKSUM)).equals(checksum(entry));
    } catch (IOException damaged) {
      return false;
    }
  }

  private static String checksum(Path entry) throws IOException {
    return Long.toString(new LocalStore().checksum(entry.resolve(TRACE).toString()));
  }
}
