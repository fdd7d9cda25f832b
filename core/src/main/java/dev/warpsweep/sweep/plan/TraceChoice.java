package dev.warpsweep.sweep.plan;

import dev.warpsweep.BadInputException;
import dev.warpsweep.arch.Architecture;
import dev.warpsweep.compile.Cubin;
import dev.warpsweep.trace.Manifest;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides which of the traces that were found are replayed, and where. */
final class TraceChoice {
  private TraceChoice() {}

  /**
   * For each variant that {@code params} keeps, its traces: one for each target that it was
   * captured for.
   */
  static Collection<List<Inputs.Found>> byVariant(
      List<Inputs.Found> traces, Map<String, List<String>> params) {
    params.forEach((name, values) -> checkCaptured(traces, name, values));
    Map<List<String>, List<Inputs.Found>> variants = new LinkedHashMap<>();
    Map<String, Inputs.Found> firstOfWorkload = new HashMap<>();
    Map<List<String>, Inputs.Found> firstWithFile = new HashMap<>();
    for (Inputs.Found trace : traces) {
      Manifest manifest = manifest(trace);
      if (manifest.params().entrySet().stream()
          .allMatch(
              param ->
                  params
                      .getOrDefault(param.getKey(), List.of(param.getValue()))
                      .contains(param.getValue()))) {
        checkComparable(
            firstOfWorkload.computeIfAbsent(manifest.workload(), first -> trace), trace);
        checkSameSource(firstWithFile, trace);
        List<Inputs.Found> targets =
            variants.computeIfAbsent(
                List.of(manifest.workload(), manifest.variant()), key -> new ArrayList<>());
        for (Inputs.Found other : targets) {
          if (target(other).equals(target(trace))) {
            throw new BadInputException(
                other.location()
                    + " and "
                    + trace.location()
                    + " are different traces of "
                    + manifest.workload()
                    + " "
                    + manifest.variant()
                    + "; sweep one of them");
          }
        }
        targets.add(trace);
      }
    }
    return variants.values();
  }

  /** The trace of the newest code that the GPU could run, or else that of the oldest. */
  static Inputs.Found bestFor(Architecture gpu, List<Inputs.Found> traces) {
    Comparator<Inputs.Found> byAge =
        Comparator.comparingInt(trace -> Cubin.generation(target(trace)));
    return traces.stream()
        .filter(trace -> Cubin.generation(target(trace)) <= Cubin.generation(gpu.target()))
        .max(byAge)
        .orElseGet(() -> Collections.min(traces, byAge));
  }

  private static void checkCaptured(List<Inputs.Found> traces, String name, List<String> values) {
    Set<String> captured =
        traces.stream()
            .flatMap(trace -> Stream.ofNullable(manifest(trace).params().get(name)))
            .collect(Collectors.toCollection(LinkedHashSet::new));
    for (String value : values) {
      if (!captured.isEmpty() && !captured.contains(value)) {
        throw new BadInputException(
            "--param "
                + name
                + ": no trace has "
                + value
                + ", only "
                + String.join(", ", captured)
                + "; for new values, sweep the workload file");
      }
    }
  }

  /** Variants of one workload are ranked together, which is wrong if they differ in, say, size. */
  private static void checkComparable(Inputs.Found one, Inputs.Found other) {
    Manifest a = manifest(one);
    Manifest b = manifest(other);
    a.params()
        .forEach(
            (name, value) -> {
              boolean told =
                  a.swept().contains(name)
                      || b.swept().contains(name)
                      || a.problem().contains(name);
              if (!told && !b.params().getOrDefault(name, value).equals(value)) {
                throw new BadInputException(
                    one.location()
                        + " and "
                        + other.location()
                        + " are of "
                        + a.workload()
                        + " with different "
                        + name
                        + "; choose one with --param "
                        + name
                        + "="
                        + value);
              }
            });
  }

  /** After an edit, a capture of only some variants leaves the others with the old code. */
  private static void checkSameSource(
      Map<List<String>, Inputs.Found> firstWithFile, Inputs.Found trace) {
    Manifest own = manifest(trace);
    own.sources()
        .forEach(
            (file, text) -> {
              Inputs.Found other =
                  firstWithFile.computeIfAbsent(
                      List.of(own.workload(), target(trace), file), key -> trace);
              // A program may generate PTX for each variant, always under one name.
              if (!file.endsWith(".ptx") && !text.equals(manifest(other).sources().get(file))) {
                throw new BadInputException(
                    other.location()
                        + " and "
                        + trace.location()
                        + " were captured from different versions of "
                        + file
                        + "; capture the older one again, or delete it");
              }
            });
  }

  private static Manifest manifest(Inputs.Found trace) {
    return trace.summary().manifest();
  }

  private static String target(Inputs.Found trace) {
    return manifest(trace).capture().target();
  }
}
