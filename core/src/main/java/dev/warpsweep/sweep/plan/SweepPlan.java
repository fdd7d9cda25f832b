package dev.warpsweep.sweep.plan;

import dev.warpsweep.BadInputException;
import dev.warpsweep.model.CacheState;
import dev.warpsweep.sweep.workers.Platform;
import dev.warpsweep.trace.Manifest;
import dev.warpsweep.workload.Variant;
import dev.warpsweep.workload.Workload;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** Which variant runs on which configurations. Making one compiles and replays nothing. */
public final class SweepPlan {
  public static final int MAX_ROWS = 2_000_000;

  /**
   * One trace, stored or still to be made, and where it is replayed.
   *
   * @param order the variant's place in the results
   */
  public record Use<T>(int order, T subject, List<Configuration> configurations) {}

  /** A variant, and what it is compiled for. */
  public record Compilation(Variant variant, String target) {}

  private final Configurations configurations;
  private final Map<String, String> damaged;
  private final Map<Object, Use<Inputs.Found>> traces = new LinkedHashMap<>();
  private final Map<Object, Use<Compilation>> compilations = new LinkedHashMap<>();
  private final Map<List<String>, Integer> orders = new HashMap<>();
  private final CacheState caches;
  private long rows;

  public SweepPlan(SweepRequest given, Platform platform) throws IOException {
    Inputs inputs = new Inputs(given, platform);
    SweepRequest request = inputs.request();
    List<Workload> workloads = inputs.workloads();
    configurations = Configurations.of(request);
    caches = request.caches().orElse(CacheState.COLD);
    damaged = inputs.damaged();
    if (inputs.traces().isEmpty() && workloads.isEmpty()) {
      throw new BadInputException(String.join("\n", damaged.values()));
    }
    checkNames(workloads, inputs.traces());

    Set<String> params = new TreeSet<>();
    workloads.forEach(workload -> params.addAll(workload.paramNames()));
    inputs.traces().forEach(trace -> params.addAll(trace.summary().manifest().params().keySet()));
    Workload.checkOverrides(request.params(), params);
    Conditions where = new Conditions(request.where(), params, configurations.all().get(0));

    Collection<List<Inputs.Found>> variants =
        TraceChoice.byVariant(inputs.traces(), request.params());
    for (Configuration configuration : configurations.all()) {
      Predicate<Map<String, String>> wanted = where.on(configuration);
      variants.forEach(
          targets ->
              addTrace(
                  TraceChoice.bestFor(configuration.architecture(), targets),
                  configuration,
                  wanted));
      workloads.forEach(workload -> addWorkload(workload, configuration, wanted));
    }
    if (rows == 0) {
      throw new BadInputException("nothing to sweep: 'where' and --param keep no variant");
    }
  }

  private static void checkNames(List<Workload> workloads, List<Inputs.Found> traces) {
    Map<String, String> locations = new HashMap<>();
    traces.forEach(trace -> locations.put(trace.summary().manifest().workload(), trace.location()));
    for (Workload workload : workloads) {
      String other = locations.put(workload.name(), workload.file().toString());
      if (other != null) {
        throw new BadInputException(
            other
                + " and "
                + workload.file()
                + " are both of a workload named '"
                + workload.name()
                + "'; sweep one of them, or rename the file");
      }
    }
  }

  private void addTrace(
      Inputs.Found trace, Configuration configuration, Predicate<Map<String, String>> wanted) {
    Manifest manifest = trace.summary().manifest();
    int order = order(manifest.workload(), manifest.variant());
    if (wanted.test(manifest.params())) {
      add(
          traces,
          trace.location(),
          new Use<>(order, trace, new ArrayList<>()),
          configuration,
          manifest.launches().size());
    }
  }

  private void addWorkload(
      Workload workload, Configuration configuration, Predicate<Map<String, String>> wanted) {
    for (Variant variant : workload.variants(configuration.figures())) {
      int order = order(variant.workload(), variant.name());
      if (wanted.test(variant.params())) {
        Compilation compilation = new Compilation(variant, configuration.architecture().target());
        add(
            compilations,
            compilation,
            new Use<>(order, compilation, new ArrayList<>()),
            configuration,
            variant.launches().size());
      }
    }
  }

  private int order(String workload, String variant) {
    return orders.computeIfAbsent(List.of(workload, variant), next -> orders.size());
  }

  private <T> void add(
      Map<Object, Use<T>> uses,
      Object key,
      Use<T> fresh,
      Configuration configuration,
      int launches) {
    uses.computeIfAbsent(key, unused -> fresh).configurations().add(configuration);
    rows += launches;
    if (rows > MAX_ROWS) {
      throw new BadInputException(
          "more than the limit of " + MAX_ROWS + " rows; sweep fewer variants or configurations");
    }
  }

  public Configurations configurations() {
    return configurations;
  }

  public List<Use<Inputs.Found>> traces() {
    return List.copyOf(traces.values());
  }

  public List<Use<Compilation>> compilations() {
    return List.copyOf(compilations.values());
  }

  /** What is wrong with each trace that does not open, by its location. */
  public Map<String, String> damaged() {
    return damaged;
  }

  public CacheState caches() {
    return caches;
  }

  public long rows() {
    return rows;
  }
}
