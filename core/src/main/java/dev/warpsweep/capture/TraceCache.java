package dev.warpsweep.capture;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Build;
import dev.warpsweep.Digests;
import dev.warpsweep.compile.Binary;
import dev.warpsweep.trace.store.StoredTrace;
import dev.warpsweep.trace.store.TraceSummary;
import java.nio.file.Path;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Traces kept between sweeps, each under a digest of everything that shapes it. */
public final class TraceCache {
  private static final String BUILD =
      Build.fingerprint("isa", "compile", "capture", "trace", "workload");

  private final Path folder;

  public TraceCache(Path cacheFolder) {
    folder = cacheFolder.resolve("traces");
  }

  /**
   * Changes with the variant, its data, its code, the compiler, the sampling and warpsweep itself.
   */
  public static String key(Compiled.Ready compiled, Sampling sampling) {
    Binary binary = compiled.binary();
    return Digests.of(
        String.join(
            "\n",
            BUILD,
            compiled.variant().toString(),
            sampling.toString(),
            binary.target(),
            binary.compiler(),
            binary.ptx(),
            new TreeMap<>(binary.sources()).toString(),
            new TreeMap<>(binary.code().resources()).toString()));
  }

  /** A trace that is whole serves any sampling. */
  public Optional<Path> find(Compiled.Ready compiled, Sampling sampling) {
    return Stream.of(Sampling.EXACT, sampling)
        .map(each -> folder.resolve(key(compiled, each)))
        .filter(TraceCache::opens)
        .findFirst();
  }

  /** The variant's trace, captured now if it is not there. See {@link Capture#run}. */
  public Path get(Compiled.Ready compiled, Backend backend, Sampling sampling) {
    return find(compiled, sampling).orElseGet(() -> capture(compiled, backend, sampling));
  }

  private Path capture(Compiled.Ready compiled, Backend backend, Sampling sampling) {
    Function<Boolean, Path> place =
        sampled -> folder.resolve(key(compiled, sampled ? sampling : Sampling.EXACT));
    TraceSummary trace = Capture.run(compiled, backend, sampling, place);
    return place.apply(
        trace.manifest().launches().stream().anyMatch(launch -> !launch.sample().isEmpty()));
  }

  private static boolean opens(Path trace) {
    try {
      StoredTrace.open(trace).code(0);
      return true;
    } catch (BadInputException absentOrDamaged) {
      return false;
    }
  }
}
