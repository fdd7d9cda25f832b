package dev.warpsweep.benchmark;

import dev.warpsweep.Parallel;
import dev.warpsweep.arch.Architecture;
import dev.warpsweep.capture.Backends;
import dev.warpsweep.capture.Compiled;
import dev.warpsweep.capture.Sampling;
import dev.warpsweep.capture.TraceCache;
import dev.warpsweep.compile.Toolchain;
import dev.warpsweep.io.files.Caches;
import dev.warpsweep.trace.store.StoredTrace;
import dev.warpsweep.workload.Variant;
import dev.warpsweep.workload.Workload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The variants and traces to measure on. Making it is not measured, and is cached. */
final class Corpus {
  private final List<Compiled.Ready> variants = new ArrayList<>();
  private final List<Path> stored = new ArrayList<>();

  Corpus(List<Path> inputs, Map<String, List<String>> params, Architecture gpu) throws IOException {
    for (Path folder : inputs.stream().filter(Files::isDirectory).toList()) {
      try (Stream<Path> paths = Files.walk(folder)) {
        paths.filter(StoredTrace::isTrace).sorted().forEach(stored::add);
      }
    }
    Map<String, Integer> figures = Map.of("sms", gpu.sms(), "threads_per_sm", gpu.threadsPerSm());
    List<Variant> wanted =
        Workload.read(inputs.stream().filter(input -> !Files.isDirectory(input)).toList(), params)
            .stream()
            .flatMap(workload -> workload.variants(figures).stream())
            .toList();
    if (!wanted.isEmpty()) {
      for (Compiled compiled : Compiled.all(wanted, gpu.target(), new Toolchain(Caches.home()))) {
        if (compiled instanceof Compiled.Ready ready) {
          variants.add(ready);
        }
      }
    }
  }

  List<Compiled.Ready> variants() {
    return variants;
  }

  List<Path> traces() {
    TraceCache cache = new TraceCache(Caches.home());
    List<Path> captured =
        Parallel.map(
            variants,
            variant ->
                cache.get(variant, Backends.CPU.open(variant.binary().target()), Sampling.EXACT));
    return Stream.concat(stored.stream(), captured.stream()).toList();
  }
}
