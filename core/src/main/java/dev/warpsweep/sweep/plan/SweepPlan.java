package dev.warpsweep.sweep.plan;

import dev.warpsweep.BadInputException;
import dev.warpsweep.model.CacheState;
import dev.warpsweep.trace.Manifest;
import dev.warpsweep.workload.Variant;
import dev.warpsweep.workload.Workload;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

  private final SweepScope scope;
  private final Map<String, String> damaged;
  private final Map<Object, Use<Inputs.Found>> traces = new LinkedHashMap<>();
  private final Map<Object, Use<Compilation>> compilations = new LinkedHashMap<>();
  private final Map<List<String>, Integer> orders = new HashMap<>();

  private long rows;

  private SweepPlan(SweepScope scope, Map<String, String> damaged) {
    this.scope = scope;
    this.damaged = damaged;
  }

  /** Every variant of every input. */
  public static SweepPlan whole(SweepScope scope) {
    SweepPlan plan = of(scope, scope.workloads());
    if (plan.rows == 0) {
      throw nothingKept();
    }
    return plan;
  }

  /** The stored traces alone, which may be none. */
  public static SweepPlan ofTraces(SweepScope scope) {
    return of(scope, List.of());
  }

  /** A plan to {@link #add} variants to. */
  public static SweepPlan empty(SweepScope scope) {
    return new SweepPlan(scope, Map.of());
  }

  public static BadInputException nothingKept() {
    return new BadInputException("nothing to sweep: 'where' and --param keep no variant");
  }

  private static SweepPlan of(SweepScope scope, List<Workload> workloads) {
    SweepPlan plan = new SweepPlan(scope, scope.damaged());
    for (Configuration configuration : scope.configurations().all()) {
      Predicate<Map<String, String>> wanted = scope.wantedOn(configuration);
      scope
          .storedVariants()
          .forEach(
              targets ->
                  plan.addTrace(
                      TraceChoice.bestFor(configuration.architecture(), targets),
                      configuration,
                      wanted));
      workloads.forEach(workload -> plan.addWorkload(workload, configuration, wanted));
    }
    return plan;
  }

  /** The first {@link Use#order} that comes after all of this plan's. */
  public int nextOrder() {
    return orders.size();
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
        add(order, variant, configuration);
      }
    }
  }

  public void add(int order, Variant variant, Configuration configuration) {
    Compilation compilation = new Compilation(variant, configuration.architecture().target());
    add(
        compilations,
        compilation,
        new Use<>(order, compilation, new ArrayList<>()),
        configuration,
        variant.launches().size());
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
    return scope.configurations();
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
    return scope.caches();
  }

  public long rows() {
    return rows;
  }
}
