package dev.warpsweep.results;

import dev.warpsweep.model.Counter;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the variants of a job that leave part of it undone, and would win for that. No kernel's
 * results are computed, so the evidence is which bytes each variant reads and writes.
 */
final class Comparability {
  /** What a sample of unlike blocks writes is a rough estimate, and must fall this far short. */
  private static final double ROUGH_MARGIN = 0.75;

  /** Allows for a sample's edges, and for halos and padding that only some variants read. */
  private static final double CLOSE_MARGIN = 0.95;

  /** A kernel that reads this many times what it writes is taken for a reduction. */
  private static final int REDUCTION_RATIO = 32;

  private record Use(Run run, BufferUse buffer) {
    double share(ToLongFunction<BufferUse> bytes) {
      return bytes.applyAsLong(buffer) / (double) buffer.bytes();
    }

    /** It takes both fewer bytes and a smaller share: a buffer's size may follow the parameters. */
    boolean fallsShortOf(Use other, ToLongFunction<BufferUse> bytes, double margin) {
      return bytes.applyAsLong(buffer) < margin * bytes.applyAsLong(other.buffer)
          && share(bytes) < margin * other.share(bytes);
    }
  }

  private final Map<String, Use> fullestWriters = new TreeMap<>();
  private final Map<String, Use> fullestReaders = new TreeMap<>();
  private final Map<List<String>, List<Run>> onAllHardware;

  /**
   * @param siblings the job's runs that have a result on one configuration
   * @param onAllHardware from {@link #byVariant}
   */
  Comparability(List<Run> siblings, Map<List<String>, List<Run>> onAllHardware) {
    this.onAllHardware = onAllHardware;
    for (Run run : siblings) {
      outputs(run).forEach(use -> keepFullest(fullestWriters, use, BufferUse::writtenBytes));
      inputs(run).values().forEach(use -> keepFullest(fullestReaders, use, BufferUse::readBytes));
    }
  }

  /** For each variant, one run with a result for each target that its code was compiled for. */
  static Map<List<String>, List<Run>> byVariant(List<Run> all) {
    Set<List<String>> seen = new HashSet<>();
    return all.stream()
        .filter(Run::ok)
        .filter(
            run ->
                seen.add(
                    List.of(
                        run.subject().workload(), run.subject().variant(), run.subject().target())))
        .collect(Collectors.groupingBy(Comparability::variantOf));
  }

  /** How a run does less than the whole job; empty if nothing shows that it does. */
  String flag(Run run) {
    return writesLess(run).or(() -> readsLess(run)).or(() -> idlesHere(run)).orElse("");
  }

  private Optional<String> writesLess(Run run) {
    List<Use> outputs = outputs(run);
    for (Use sibling : fullestWriters.values()) {
      String name = sibling.buffer.name();
      Optional<Use> own =
          outputs.stream().filter(use -> use.buffer.name().equals(name)).findFirst();
      // One that writes only other buffers puts its answer somewhere else.
      if (own.map(use -> use.fallsShortOf(sibling, BufferUse::writtenBytes, margin(use, sibling)))
          .orElse(outputs.isEmpty())) {
        return Optional.of(
            shortfall(
                "writes",
                own.map(use -> use.buffer.writtenBytes()).orElse(0L),
                sibling,
                sibling.buffer.writtenBytes()));
      }
    }
    return Optional.empty();
  }

  private static double margin(Use own, Use sibling) {
    if (!own.run.sampled() && !sibling.run.sampled()) {
      return 1;
    }
    return Stream.of(own, sibling).allMatch(use -> !use.run.sampled() || use.buffer.writtenEvenly())
        ? CLOSE_MARGIN
        : ROUGH_MARGIN;
  }

  /**
   * A reduction writes the same bytes however much it skips, so there the input tells. A variant
   * must read fewer sectors as well as fewer bytes: a wide load may take in unused fields, and a
   * better layout packs the same bytes into fewer sectors.
   */
  private Optional<String> readsLess(Run run) {
    long written = outputs(run).stream().mapToLong(use -> use.buffer.writtenBytes()).sum();
    boolean accumulates =
        run.total(Counter.GLOBAL_ATOMIC_REQUESTS) + run.total(Counter.TMA_REDUCE_SECTORS) > 0;
    for (Use own : inputs(run).values()) {
      Use sibling = fullestReaders.getOrDefault(own.buffer.name(), own);
      if ((accumulates || written * REDUCTION_RATIO <= sibling.buffer.readBytes())
          && own.fallsShortOf(sibling, BufferUse::readBytes, CLOSE_MARGIN)
          && own.fallsShortOf(sibling, BufferUse::readSectors, CLOSE_MARGIN)) {
        return Optional.of(
            shortfall("reads", own.buffer.readBytes(), sibling, sibling.buffer.readBytes()));
      }
    }
    return Optional.empty();
  }

  /** Code under {@code __CUDA_ARCH__} may be missing from all of a GPU's variants alike. */
  private Optional<String> idlesHere(Run run) {
    for (Run other : onAllHardware.getOrDefault(variantOf(run), List.of())) {
      for (int launch = 0;
          other.launches().size() == run.launches().size() && launch < run.launches().size();
          launch++) {
        ResultRow here = run.launches().get(launch);
        if (!writes(here) && writes(other.launches().get(launch))) {
          return Optional.of(
              "writes nothing in "
                  + here.kernel()
                  + " here, though it does on "
                  + other.hardwareLabel());
        }
      }
    }
    return Optional.empty();
  }

  private static boolean writes(ResultRow launch) {
    return Stream.of(launch.buffers()).anyMatch(use -> use.writtenBytes() > 0);
  }

  private static List<String> variantOf(Run run) {
    return List.of(run.subject().workload(), run.subject().variant(), run.subject().params());
  }

  /** Buffers written only by earlier launches are scratch space. */
  private static List<Use> outputs(Run run) {
    return Stream.of(run.launches().get(run.launches().size() - 1).buffers())
        .filter(use -> use.writtenBytes() > 0)
        .map(use -> new Use(run, use))
        .toList();
  }

  /** By name, the buffers that no launch writes, as the last launch to use them leaves them. */
  private static Map<String, Use> inputs(Run run) {
    Map<String, Use> inputs = new TreeMap<>();
    Set<String> written = new HashSet<>();
    for (ResultRow launch : run.launches()) {
      for (BufferUse use : launch.buffers()) {
        inputs.put(use.name(), new Use(run, use));
        if (use.writtenBytes() > 0) {
          written.add(use.name());
        }
      }
    }
    inputs
        .values()
        .removeIf(use -> use.buffer.readBytes() == 0 || written.contains(use.buffer.name()));
    return inputs;
  }

  private static void keepFullest(
      Map<String, Use> fullest, Use use, ToLongFunction<BufferUse> bytes) {
    fullest.merge(use.buffer.name(), use, (a, b) -> b.share(bytes) > a.share(bytes) ? b : a);
  }

  private static String shortfall(String verb, long bytes, Use sibling, long siblingBytes) {
    return String.format(
        Locale.ROOT,
        "%s %,d bytes of %s, where %s %s %,d",
        verb,
        bytes,
        sibling.buffer.name(),
        Ranking.nameOf(sibling.run.subject()),
        verb,
        siblingBytes);
  }
}
